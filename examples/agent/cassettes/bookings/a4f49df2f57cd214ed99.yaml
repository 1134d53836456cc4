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
          },
          {
            "arguments": "{\"restaurant\": \"Kyoto\", \"day\": \"2026-12-29\"}",
            "call_id": "call_9699ca84561d",
            "name": "book_table",
            "type": "function_call"
          },
          {
            "call_id": "call_9699ca84561d",
            "output": "Booked Kyoto. The booking_id is 8b6771dc-d645-4834-b886-7fce8b3655cd.",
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
      string: '{"id": "resp_775deffe9826", "object": "response", "status": "completed", "model": "gpt-4o-mini", "output": [{"type": "message", "id": "msg_094426a2e0fb", "role": "assistant", "status": "completed", "content": [{"type": "output_text", "text": "Booked Kyoto.", "annotations": []}]}], "usage": {"input_tokens": 398, "output_tokens": 42, "total_tokens": 440}}'
    playhead:
      format: 1
      upstream: openai
      path: /v1/responses
      sample: 0
      place: 0
      order: 5
      timing: 2:355
      recorded_at: '2026-12-29T05:35:22.074Z'
      case: ee3482
