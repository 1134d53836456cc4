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
            "id": "msg_fc508d7ac1b5",
            "content": [
              {
                "annotations": [],
                "text": "Booked Oslo.",
                "type": "output_text"
              }
            ],
            "role": "assistant",
            "status": "completed",
            "type": "message"
          },
          {
            "role": "user",
            "content": "Also book Kyoto for today."
          },
          {
            "arguments": "{\"restaurant\": \"Kyoto\", \"day\": \"2026-12-29\"}",
            "call_id": "call_624b6bb442bb",
            "name": "book_table",
            "type": "function_call"
          },
          {
            "call_id": "call_624b6bb442bb",
            "output": "Booked Kyoto. The booking_id is 2d2ff20c-b8b4-49c5-a57f-31a50560d493.",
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
      string: '{"id": "resp_7df77654538c", "object": "response", "status": "completed", "model": "gpt-4o-mini", "output": [{"type": "message", "id": "msg_63be1ea76214", "role": "assistant", "status": "completed", "content": [{"type": "output_text", "text": "Booked Kyoto.", "annotations": []}]}], "usage": {"input_tokens": 323, "output_tokens": 42, "total_tokens": 365}}'
    playhead:
      format: 1
      upstream: openai
      path: /v1/responses
      sample: 0
      place: 0
      order: 5
      timing: 2:355
      recorded_at: '2026-12-29T05:35:06.947Z'
      case: ee3482
