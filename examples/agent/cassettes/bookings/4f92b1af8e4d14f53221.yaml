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
        "model": "gpt-4o",
        "include": [],
        "input": [
          {
            "role": "user",
            "content": "Book Kyoto for today."
          },
          {
            "arguments": "{\"restaurant\": \"Kyoto\", \"day\": \"2026-12-29\"}",
            "call_id": "call_4634f635b39c",
            "name": "book_table",
            "type": "function_call"
          },
          {
            "call_id": "call_4634f635b39c",
            "output": "Booked Kyoto. The booking_id is ac12f3ed-5b99-4a89-a38e-7a375a136ba5.",
            "type": "function_call_output"
          },
          {
            "id": "msg_1107409a6601",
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
            "arguments": "{\"booking_id\": \"ac12f3ed-5b99-4a89-a38e-7a375a136ba5\"}",
            "call_id": "call_32077a62361a",
            "name": "cancel_booking",
            "type": "function_call"
          },
          {
            "call_id": "call_32077a62361a",
            "output": "Cancelled Kyoto.",
            "type": "function_call_output"
          }
        ],
        "instructions": "You book restaurant tables. Today is 2026-12-29. Keep your answers short.",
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
      string: '{"id": "resp_fa9cc5c6a817", "object": "response", "status": "completed", "model": "gpt-4o", "output": [{"type": "message", "id": "msg_20643470cb3e", "role": "assistant", "status": "completed", "content": [{"type": "output_text", "text": "Cancelled Kyoto.", "annotations": []}]}], "usage": {"input_tokens": 394, "output_tokens": 43, "total_tokens": 437}}'
    playhead:
      format: 1
      upstream: openai
      path: /v1/responses
      sample: 0
      place: 0
      order: 4
      timing: 2:353
      recorded_at: '2026-12-29T05:35:27.962Z'
      case: 2374d9
