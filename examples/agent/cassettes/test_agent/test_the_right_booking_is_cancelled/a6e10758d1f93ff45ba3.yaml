version: 1
interactions:
- request:
    method: POST
    uri: http://127.0.0.1:11434/v1/responses
    headers:
      Content-Type:
      - application/json
    body: |
      {
        "model": "smollm2-tools",
        "include": [],
        "input": [
          {
            "role": "user",
            "content": "Book a table at Lima and a table at Oslo, both for today."
          },
          {
            "arguments": "{\"day\":\"2026-12-26\",\"restaurant\":\"Lima\"}",
            "call_id": "call_xa1y037t",
            "name": "book_table",
            "type": "function_call",
            "id": "fc_resp_222647_0",
            "status": "completed"
          },
          {
            "arguments": "{\"day\":\"2026-12-26\",\"restaurant\":\"Oslo\"}",
            "call_id": "call_h7zpkqzx",
            "name": "book_table",
            "type": "function_call",
            "id": "fc_resp_222647_1",
            "status": "completed"
          },
          {
            "call_id": "call_xa1y037t",
            "output": "Booked Lima. The booking_id is eec04118-0631-4261-bee4-8464a019d273.",
            "type": "function_call_output"
          },
          {
            "call_id": "call_h7zpkqzx",
            "output": "Booked Oslo. The booking_id is de06abaf-feaa-4697-bd26-17c33ca7a954.",
            "type": "function_call_output"
          }
        ],
        "instructions": "You book restaurant tables. Today is 2026-12-26. Keep your answers short.",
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
      string: |
        {"id":"resp_14365","object":"response","created_at":1798284041,"completed_at":1798284041,"status":"completed","incomplete_details":null,"model":"smollm2-tools","previous_response_id":null,"instructions":"You book restaurant tables. Today is 2026-12-26. Keep your answers short.","output":[{"id":"msg_978242","type":"message","status":"completed","role":"assistant","content":[{"type":"output_text","text":"Restaurant tables \"Lima\" and \"Oslo\" were booked for today.","annotations":[],"logprobs":[]}]}],"error":null,"tools":[{"type":"function","name":"book_table","description":"Book a table at one restaurant, on a day written as YYYY-MM-DD.","strict":true,"parameters":{"additionalProperties":false,"properties":{"day":{"title":"Day","type":"string"},"restaurant":{"title":"Restaurant","type":"string"}},"required":["restaurant","day"],"title":"book_table_args","type":"object"}},{"type":"function","name":"cancel_booking","description":"Cancel a booking.","strict":true,"parameters":{"additionalProperties":false,"properties":{"booking_id":{"title":"Booking Id","type":"string"}},"required":["booking_id"],"title":"cancel_booking_args","type":"object"}}],"tool_choice":"auto","truncation":"disabled","parallel_tool_calls":true,"text":{"format":{"type":"text"}},"top_p":1,"presence_penalty":0,"frequency_penalty":0,"top_logprobs":0,"temperature":0,"reasoning":null,"usage":{"input_tokens":255,"output_tokens":20,"total_tokens":275,"input_tokens_details":{"cached_tokens":0},"output_tokens_details":{"reasoning_tokens":0}},"max_output_tokens":null,"max_tool_calls":null,"store":false,"background":false,"service_tier":"default","metadata":{},"safety_identifier":null,"prompt_cache_key":null}
    playhead:
      format: 1
      upstream: openai
      path: /v1/responses
      sample: 0
      place: 0
      order: 1
      timing: 12024:1695
      recorded_at: '2026-12-26T11:20:29.192Z'
