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
            "content": "Book Oslo for today."
          },
          {
            "arguments": "{\"restaurant\": \"Oslo\", \"day\": \"2026-12-29\"}",
            "call_id": "call_cc202ca38fea",
            "name": "book_table",
            "type": "function_call"
          },
          {
            "call_id": "call_cc202ca38fea",
            "output": "Booked Oslo. The booking_id is 25ce69b3-fad6-4f73-a7be-8b20f1a2c979.",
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
      string: '{"id": "resp_84cccf22d72f", "object": "response", "status": "completed", "model": "gpt-4o", "output": [{"type": "message", "id": "msg_355c559807a8", "role": "assistant", "status": "completed", "content": [{"type": "output_text", "text": "Booked Oslo.", "annotations": []}]}], "usage": {"input_tokens": 281, "output_tokens": 42, "total_tokens": 323}}'
    playhead:
      format: 1
      upstream: openai
      path: /v1/responses
      sample: 0
      place: 0
      order: 2
      timing: 30:349
      recorded_at: '2026-12-29T05:35:26.891Z'
      case: ee3482
