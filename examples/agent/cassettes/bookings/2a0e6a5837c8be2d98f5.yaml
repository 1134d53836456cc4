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
            "content": "Book a table at Roma on 14 March 2040."
          },
          {
            "arguments": "{\"restaurant\": \"Roma\", \"day\": \"14 March 2040\"}",
            "call_id": "call_3335309d3a77",
            "name": "book_table",
            "type": "function_call"
          },
          {
            "call_id": "call_3335309d3a77",
            "output": "Booked Roma. The booking_id is 7d144edc-5d89-4df1-819f-bd77ea669ec5.",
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
      string: '{"id": "resp_90f854b49d5e", "object": "response", "status": "completed", "model": "gpt-4o-mini", "output": [{"type": "message", "id": "msg_62285f54060e", "role": "assistant", "status": "completed", "content": [{"type": "output_text", "text": "Booked Roma.", "annotations": []}]}], "usage": {"input_tokens": 279, "output_tokens": 42, "total_tokens": 321}}'
    playhead:
      format: 1
      upstream: openai
      path: /v1/responses
      sample: 0
      place: 0
      order: 2
      timing: 4:354
      recorded_at: '2026-12-29T05:35:20.924Z'
      case: c927be
