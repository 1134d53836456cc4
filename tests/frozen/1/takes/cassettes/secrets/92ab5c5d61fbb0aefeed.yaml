version: 1
interactions:
- request:
    method: POST
    uri: http://127.0.0.1:46883/v1/chat/completions
    headers:
      Content-Type:
      - application/json
    body: |
      {
        "model": "fake-model",
        "messages": [
          {
            "role": "user",
            "content": "Read the settings"
          },
          {
            "role": "assistant",
            "content": null,
            "tool_calls": [
              {
                "id": "call_b",
                "type": "function",
                "function": {
                  "name": "book",
                  "arguments": "{\"file\": \"db.json\"}"
                }
              }
            ]
          },
          {
            "role": "tool",
            "tool_call_id": "call_b",
            "content": "{\"user\": \"shop\", \"password\": \"notARealPassword-0123\"}"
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
      string: '{"id": "chatcmpl-13", "created": 1800000000, "model": "fake-model", "object": "chat.completion", "choices": [{"index": 0, "message": {"role": "assistant", "content": "Done."}, "finish_reason": "stop"}], "usage": {"prompt_tokens": 86, "completion_tokens": 7, "total_tokens": 93}}'
    playhead:
      format: 1
      upstream: openai
      path: /v1/chat/completions
      sample: 0
      place: 0
      order: 12
      timing: 1:278
