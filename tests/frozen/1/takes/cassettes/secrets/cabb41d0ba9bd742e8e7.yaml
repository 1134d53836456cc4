version: 1
interactions:
- request:
    method: POST
    uri: http://127.0.0.1:46883/v1/messages
    headers:
      Content-Type:
      - application/json
    body: |
      {
        "model": "fake-model",
        "max_tokens": 64,
        "messages": [
          {
            "role": "user",
            "content": "Sign in"
          },
          {
            "role": "assistant",
            "content": [
              {
                "type": "tool_use",
                "id": "toolu_b",
                "name": "book",
                "input": {
                  "user": "shop",
                  "password": "REDACTED"
                }
              }
            ]
          },
          {
            "role": "user",
            "content": [
              {
                "type": "tool_result",
                "tool_use_id": "toolu_b",
                "content": "Signed in with REDACTED."
              }
            ]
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
      string: '{"id": "msg_6", "type": "message", "role": "assistant", "model": "fake-model", "stop_sequence": null, "stop_reason": "end_turn", "content": [{"type": "text", "text": "Done."}], "usage": {"input_tokens": 88, "output_tokens": 7}}'
    playhead:
      format: 1
      upstream: anthropic
      path: /v1/messages
      sample: 0
      place: 0
      order: 5
      timing: 1:227
