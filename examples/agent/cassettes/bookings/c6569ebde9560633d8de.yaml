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
            "call_id": "call_440d77295fa1",
            "name": "book_table",
            "type": "function_call"
          },
          {
            "call_id": "call_440d77295fa1",
            "output": "Booked Kyoto. The booking_id is 3ecfab68-b26f-4457-bb15-57279809c66d.",
            "type": "function_call_output"
          },
          {
            "id": "msg_2bd0bba51871",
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
            "arguments": "{\"booking_id\": \"3ecfab68-b26f-4457-bb15-57279809c66d\"}",
            "call_id": "call_a3e3844d7c31",
            "name": "cancel_booking",
            "type": "function_call"
          },
          {
            "call_id": "call_a3e3844d7c31",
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
            "description": "Book a table at one restaurant."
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
      string: '{"id": "resp_cee448b0f044", "object": "response", "status": "completed", "model": "gpt-4o-mini", "output": [{"type": "message", "id": "msg_4196b5288e59", "role": "assistant", "status": "completed", "content": [{"type": "output_text", "text": "Cancelled Kyoto.", "annotations": []}]}], "usage": {"input_tokens": 387, "output_tokens": 43, "total_tokens": 430}}'
    playhead:
      format: 1
      upstream: openai
      path: /v1/responses
      sample: 0
      place: 0
      order: 4
      timing: 2:358
      recorded_at: '2026-12-29T05:35:22.443Z'
      case: 2374d9
