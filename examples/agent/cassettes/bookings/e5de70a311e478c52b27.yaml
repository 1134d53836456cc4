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
            "id": "msg_9022f0206d01",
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
      string: '{"id": "resp_58f36e624456", "object": "response", "status": "completed", "model": "gpt-4o-mini", "output": [{"type": "function_call", "call_id": "call_52645678012c", "name": "book_table", "arguments": "{\"restaurant\": \"Lima\", \"day\": \"2026-12-29\"}"}], "usage": {"input_tokens": 264, "output_tokens": 36, "total_tokens": 300}}'
    playhead:
      format: 1
      upstream: openai
      path: /v1/responses
      sample: 0
      place: 0
      order: 1
      timing: 2:331
      recorded_at: '2026-12-29T05:34:56.207Z'
      case: 755be1
