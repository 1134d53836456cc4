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
            "call_id": "call_66be162b0d42",
            "name": "book_table",
            "type": "function_call"
          },
          {
            "call_id": "call_66be162b0d42",
            "output": "Booked Oslo. The booking_id is 298eae16-da0a-4745-82ef-7177da4a88ce.",
            "type": "function_call_output"
          },
          {
            "id": "msg_7f2e8e47deb0",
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
      string: '{"id": "resp_ff68657c5d98", "object": "response", "status": "completed", "model": "gpt-4o-mini", "output": [{"type": "function_call", "call_id": "call_9699ca84561d", "name": "book_table", "arguments": "{\"restaurant\": \"Kyoto\", \"day\": \"2026-12-29\"}"}], "usage": {"input_tokens": 327, "output_tokens": 37, "total_tokens": 364}}'
    playhead:
      format: 1
      upstream: openai
      path: /v1/responses
      sample: 0
      place: 0
      order: 3
      timing: 2:332
      recorded_at: '2026-12-29T05:35:21.730Z'
      case: ee3482
