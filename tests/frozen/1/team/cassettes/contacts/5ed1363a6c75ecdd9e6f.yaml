version: 1
interactions:
- request:
    method: POST
    uri: http://127.0.0.1:45127/v1/chat/completions
    headers:
      Content-Type:
      - application/json
    body: |
      {
        "model": "fake-model",
        "messages": [
          {
            "role": "system",
            "content": "Answer in JSON."
          },
          {
            "role": "user",
            "content": "Mail a@example.com"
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
      string: '{"id": "chatcmpl-16", "created": 1800000000, "model": "fake-model", "object": "chat.completion", "choices": [{"index": 0, "message": {"role": "assistant", "content": "{\"contact\": \"a@example.com\"}"}, "finish_reason": "stop"}], "usage": {"prompt_tokens": 32, "completion_tokens": 7, "total_tokens": 39}}'
    playhead:
      format: 1
      upstream: openai
      path: /v1/chat/completions
      sample: 0
      place: 0
      order: 0
      timing: 2:305
