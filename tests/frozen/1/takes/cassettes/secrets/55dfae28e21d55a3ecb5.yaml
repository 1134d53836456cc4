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
            "content": "Bake"
          },
          {
            "role": "assistant",
            "content": [
              {
                "type": "tool_use",
                "id": "toolu_b",
                "name": "book",
                "input": {
                  "cookie": "REDACTED"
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
                "content": "Baked."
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
      string: '{"id": "msg_5", "type": "message", "role": "assistant", "model": "fake-model", "stop_sequence": null, "stop_reason": "end_turn", "content": [{"type": "text", "text": "Done."}], "usage": {"input_tokens": 72, "output_tokens": 7}}'
    playhead:
      format: 1
      upstream: anthropic
      path: /v1/messages
      sample: 0
      place: 0
      order: 4
      timing: 5:227
