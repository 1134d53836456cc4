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
            "content": "I would like a table at Lima."
          },
          {
            "id": "msg_8da12e7777a1",
            "content": [
              {
                "annotations": [],
                "text": "For which day?",
                "type": "output_text"
              }
            ],
            "role": "assistant",
            "status": "completed",
            "type": "message"
          },
          {
            "role": "user",
            "content": "Today, please."
          },
          {
            "arguments": "{\"restaurant\": \"Lima\", \"day\": \"2026-12-29\"}",
            "call_id": "call_52e6423a8ef8",
            "name": "book_table",
            "type": "function_call"
          },
          {
            "call_id": "call_52e6423a8ef8",
            "output": "Booked Lima. The booking_id is a3eaf258-b691-4b81-8dc0-6c9b35f14364.",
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
      string: '{"id": "resp_d50d5a633318", "object": "response", "status": "completed", "model": "gpt-4o-mini", "output": [{"type": "message", "id": "msg_5492ec688ff6", "role": "assistant", "status": "completed", "content": [{"type": "output_text", "text": "Booked Lima.", "annotations": []}]}], "usage": {"input_tokens": 337, "output_tokens": 42, "total_tokens": 379}}'
    playhead:
      format: 1
      upstream: openai
      path: /v1/responses
      sample: 0
      place: 0
      order: 3
      timing: 2:354
      recorded_at: '2026-12-29T05:35:01.785Z'
      case: 755be1
