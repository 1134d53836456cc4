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
            "arguments": "{\"restaurant\": \"Roma\", \"day\": \"2040-03-14\"}",
            "call_id": "call_c9c76f0d1b18",
            "name": "book_table",
            "type": "function_call"
          },
          {
            "call_id": "call_c9c76f0d1b18",
            "output": "Request sent to Roma. The booking_id is b4d98d47-42c9-432d-8712-4be4cbc67592.",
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
      string: '{"id": "resp_93a1c5b4e23d", "object": "response", "status": "completed", "model": "gpt-4o-mini", "output": [{"type": "function_call", "call_id": "call_988c30729eed", "name": "book_table", "arguments": "{\"restaurant\": \"Roma\", \"day\": \"2040-03-14\"}"}], "usage": {"input_tokens": 289, "output_tokens": 36, "total_tokens": 325}}'
    playhead:
      format: 1
      upstream: openai
      path: /v1/responses
      sample: 0
      place: 0
      order: 2
      timing: 43:331
      recorded_at: '2026-12-29T05:35:10.761Z'
      case: c927be
