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
      string: '{"id": "resp_7d69c6faf1ca", "object": "response", "status": "completed", "model": "gpt-4o-mini", "output": [{"type": "function_call", "call_id": "call_1dd6e1c0cb17", "name": "book_table", "arguments": "{\"restaurant\": \"Kyoto\", \"day\": \"2026-12-29\"}"}], "usage": {"input_tokens": 214, "output_tokens": 37, "total_tokens": 251}}'
    playhead:
      format: 1
      upstream: openai
      path: /v1/responses
      sample: 0
      place: 0
      order: 0
      timing: 2:332
      recorded_at: '2026-12-29T05:35:02.602Z'
      case: 2374d9
