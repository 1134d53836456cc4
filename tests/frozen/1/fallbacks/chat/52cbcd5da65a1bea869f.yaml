version: 1
interactions:
- request:
    method: POST
    uri: http://127.0.0.1:43529/v1/chat/completions
    headers:
      Content-Type:
      - application/json
    body: |
      {
        "model": "m",
        "messages": [
          {
            "role": "user",
            "content": "One"
          }
        ],
        "tools": [
          {
            "type": "function",
            "function": {
              "name": "look_up",
              "parameters": {
                "type": "object"
              }
            }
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
      string: '{"id": "chatcmpl-1", "created": 1800000000, "model": "fake-model", "object": "chat.completion", "choices": [{"index": 0, "message": {"role": "assistant", "content": "{\"to\":\"1\"}", "reasoning_content": "Private thoughts."}, "finish_reason": "stop"}], "usage": {"prompt_tokens": 1, "completion_tokens": 7, "total_tokens": 8}}'
    playhead:
      format: 1
      upstream: openai
      path: /v1/chat/completions
      sample: 0
      place: 0
      order: 0
      timing: 22:326
