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
            "id": "msg_2b6c7b9395a0",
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
      string: '{"id": "resp_c605b5f37feb", "object": "response", "status": "completed", "model": "gpt-4o-mini", "output": [{"type": "message", "id": "msg_3c413b732c83", "role": "assistant", "status": "completed", "content": [{"type": "output_text", "text": "Which booking?", "annotations": []}]}], "usage": {"input_tokens": 251, "output_tokens": 43, "total_tokens": 294}}'
    playhead:
      format: 1
      upstream: openai
      path: /v1/responses
      sample: 0
      place: 0
      order: 3
      timing: 6:356
      recorded_at: '2026-12-29T05:35:07.290Z'
      case: 2374d9
