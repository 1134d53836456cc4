version: 1
interactions:
- request:
    method: POST
    uri: http://127.0.0.1:38311/v1/chat/completions
    headers:
      Content-Type:
      - application/json
    body: |
      {
        "model": "fake-model",
        "messages": [
          {
            "role": "user",
            "content": "Sort it"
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
      string: '{"id": "chatcmpl-3", "created": 1800000000, "model": "fake-model", "object": "chat.completion", "choices": [{"index": 0, "message": {"role": "assistant", "content": "It is a bug."}, "finish_reason": "stop"}], "usage": {"prompt_tokens": 17, "completion_tokens": 7, "total_tokens": 24}}'
    playhead:
      format: 1
      upstream: openai
      path: /v1/chat/completions
      sample: 0
      place: 0
      order: 0
      timing: 8:284
