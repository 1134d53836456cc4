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
          },
          {
            "id": "msg_355c559807a8",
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
            "call_id": "call_148e0b3564a2",
            "name": "book_table",
            "type": "function_call"
          },
          {
            "call_id": "call_148e0b3564a2",
            "output": "Booked Kyoto. The booking_id is 33fd04da-00b9-448e-bd28-d7a912ac57c7.",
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
      string: '{"id": "resp_ed08ceea8158", "object": "response", "status": "completed", "model": "gpt-4o", "output": [{"type": "message", "id": "msg_0cb19d88c2b9", "role": "assistant", "status": "completed", "content": [{"type": "output_text", "text": "Booked Kyoto.", "annotations": []}]}], "usage": {"input_tokens": 405, "output_tokens": 42, "total_tokens": 447}}'
    playhead:
      format: 1
      upstream: openai
      path: /v1/responses
      sample: 0
      place: 0
      order: 5
      timing: 6:350
      recorded_at: '2026-12-29T05:35:27.499Z'
      case: ee3482
