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
            "content": "Do you sell pets?"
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
      string: '{"id": "chatcmpl-4", "created": 1800000000, "model": "fake-model", "object": "chat.completion", "choices": [{"index": 0, "message": {"role": "assistant", "content": "{\"answer\": \"A colleague will answer.\", \"sources\": [], \"handoff\": true}"}, "finish_reason": "stop"}], "usage": {"prompt_tokens": 31, "completion_tokens": 7, "total_tokens": 38}}'
    playhead:
      format: 1
      upstream: openai
      path: /v1/chat/completions
      sample: 0
      place: 0
      order: 0
      timing: 387:350
