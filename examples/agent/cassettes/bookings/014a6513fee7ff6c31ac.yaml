version: 1
interactions:
- request:
    method: POST
    uri: http://127.0.0.1:9000/v1/responses
    headers:
      Content-Type:
      - application/json
    body: |
      {
        "model": "gpt-4o-mini",
        "include": [],
        "input": [
          {
            "role": "user",
            "content": "Book Kyoto for today."
          },
          {
            "arguments": "{\"restaurant\": \"Kyoto\", \"day\": \"2026-12-29\"}",
            "call_id": "call_1dd6e1c0cb17",
            "name": "book_table",
            "type": "function_call"
          },
          {
            "call_id": "call_1dd6e1c0cb17",
            "output": "Booked Kyoto. The booking_id is e0c21f47-94eb-4823-9021-47a96368be81.",
            "type": "function_call_output"
          },
          {
            "id": "msg_979fe918249b",
            "content": [
              {
                "annotations": [],
                "text": "Booked Kyoto.",
                "type": "output_text"
              }
            ],
            "role": "assistant",
            "status": "completed",
            "type": "message"
          },
          {
            "role": "user",
            "content": "Cancel that, please."
          },
          {
            "arguments": "{\"booking_id\": \"e0c21f47-94eb-4823-9021-47a96368be81\"}",
            "call_id": "call_b920dc6d456d",
            "name": "cancel_booking",
            "type": "function_call"
          },
          {
            "call_id": "call_b920dc6d456d",
            "output": "Cancelled Kyoto.",
            "type": "function_call_output"
          }
        ],
        "instructions": "You book restaurant tables. Today is 2026-12-29. A guest has one booking at a time.",
        "temperature": 0.0,
        "tools": [
          {
            "name": "book_table",
            "parameters": {
              "properties": {
                "restaurant": {
                  "title": "Restaurant",
                  "type": "string"
                },
                "day": {
                  "title": "Day",
                  "type": "string"
                }
              },
              "required": [
                "restaurant",
                "day"
              ],
              "title": "book_table_args",
              "type": "object",
              "additionalProperties": false
            },
            "strict": true,
            "type": "function",
            "description": "Book a table at one restaurant, on a day written as YYYY-MM-DD."
          },
          {
            "name": "cancel_booking",
            "parameters": {
              "properties": {
                "booking_id": {
                  "title": "Booking Id",
                  "type": "string"
                }
              },
              "required": [
                "booking_id"
              ],
              "title": "cancel_booking_args",
              "type": "object",
              "additionalProperties": false
            },
            "strict": true,
            "type": "function",
            "description": "Cancel a booking."
          }
        ]
      }
  response:
    status:
      code: 200
      message: OK
    headers:
      Content-Type:
      - application/json
    body:
      string: '{"id": "resp_1a05e6ad2e7a", "object": "response", "status": "completed", "model": "gpt-4o-mini", "output": [{"type": "message", "id": "msg_def2d355753e", "role": "assistant", "status": "completed", "content": [{"type": "output_text", "text": "Cancelled Kyoto.", "annotations": []}]}], "usage": {"input_tokens": 397, "output_tokens": 43, "total_tokens": 440}}'
    playhead:
      format: 1
      upstream: openai
      path: /v1/responses
      sample: 0
      place: 0
      order: 4
      timing: 4:358
      recorded_at: '2026-12-29T05:35:02.957Z'
      case: 2374d9
