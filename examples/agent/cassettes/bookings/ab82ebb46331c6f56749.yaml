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
            "id": "msg_f17c3b0f0931",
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
            "call_id": "call_9415199777c9",
            "name": "book_table",
            "type": "function_call"
          },
          {
            "call_id": "call_9415199777c9",
            "output": "Booked Lima. The booking_id is d6859129-7670-4f5a-a369-f4d0a597babc.",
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
      string: '{"id": "resp_70cfe22f9df5", "object": "response", "status": "completed", "model": "gpt-4o-mini", "output": [{"type": "message", "id": "msg_bb8cfa94cc83", "role": "assistant", "status": "completed", "content": [{"type": "output_text", "text": "Booked Lima.", "annotations": []}]}], "usage": {"input_tokens": 327, "output_tokens": 42, "total_tokens": 369}}'
    playhead:
      format: 1
      upstream: openai
      path: /v1/responses
      sample: 0
      place: 0
      order: 3
      timing: 7:354
      recorded_at: '2026-12-29T05:35:21.340Z'
      case: 755be1
