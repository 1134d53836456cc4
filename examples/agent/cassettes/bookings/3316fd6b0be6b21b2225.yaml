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
            "content": "Book Oslo for today."
          },
          {
            "arguments": "{\"restaurant\": \"Oslo\", \"day\": \"2026-12-29\"}",
            "call_id": "call_6fd6bf1285ff",
            "name": "book_table",
            "type": "function_call"
          },
          {
            "call_id": "call_6fd6bf1285ff",
            "output": "Booked Oslo. The booking_id is ab4ad492-b160-4f0a-b21e-f8708fa5d5f4.",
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
      string: '{"id": "resp_705b14b02a01", "object": "response", "status": "completed", "model": "gpt-4o-mini", "output": [{"type": "message", "id": "msg_fc508d7ac1b5", "role": "assistant", "status": "completed", "content": [{"type": "output_text", "text": "Booked Oslo.", "annotations": []}]}], "usage": {"input_tokens": 282, "output_tokens": 42, "total_tokens": 324}}'
    playhead:
      format: 1
      upstream: openai
      path: /v1/responses
      sample: 0
      place: 0
      order: 2
      timing: 4:354
      recorded_at: '2026-12-29T05:34:56.944Z'
      case: ee3482
