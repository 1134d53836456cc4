version: 1
interactions:
- request:
    method: POST
    uri: http://127.0.0.1:46883/v1/responses
    headers:
      Content-Type:
      - application/json
    body: |
      {
        "model": "fake-model",
        "tools": [
          {
            "type": "function",
            "name": "book",
            "parameters": {
              "type": "object",
              "properties": {
                "to": {
                  "type": "string"
                },
                "from": {
                  "type": "string"
                },
                "day": {
                  "type": "string"
                }
              },
              "required": [
                "to",
                "from",
                "day"
              ]
            }
          }
        ],
        "input": [
          {
            "role": "user",
            "content": "Book both ways"
          },
          {
            "type": "function_call",
            "id": "fc_b",
            "call_id": "call_b",
            "name": "book",
            "arguments": "{\"to\": \"Oslo\", \"from\": \"Bergen\", \"day\": \"Monday\"}"
          },
          {
            "type": "function_call",
            "id": "fc_a",
            "call_id": "call_a",
            "name": "book",
            "arguments": "{\"to\": \"Bergen\", \"from\": \"Oslo\", \"day\": \"Friday\"}"
          },
          {
            "type": "function_call_output",
            "call_id": "call_a",
            "output": "Seat 4."
          },
          {
            "type": "function_call_output",
            "call_id": "call_b",
            "output": "Seat 9."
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
      string: '{"id": "resp_22", "object": "response", "created_at": 1800000000, "model": "fake-model", "status": "completed", "incomplete_details": null, "error": null, "output": [{"id": "msg_21", "type": "message", "role": "assistant", "status": "completed", "content": [{"type": "output_text", "text": "Done.", "annotations": []}]}], "usage": {"input_tokens": 175, "output_tokens": 7}}'
    playhead:
      format: 1
      upstream: openai
      path: /v1/responses
      sample: 0
      place: 0
      order: 3
      timing: 6:373
