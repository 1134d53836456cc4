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
          },
          {
            "content": "{\"to\":\"1\"}",
            "role": "assistant",
            "reasoning_content": "Private thoughts."
          },
          {
            "role": "user",
            "content": "Two"
          },
          {
            "content": "{\"to\":\"2\"}",
            "role": "assistant",
            "reasoning_content": "Private thoughts."
          },
          {
            "role": "user",
            "content": "Three"
          },
          {
            "content": "{\"to\":\"desk@example.com\"}",
            "role": "assistant"
          },
          {
            "role": "user",
            "content": "Four"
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
      string: '{"id": "chatcmpl-6", "created": 1800000000, "model": "fake-model", "object": "chat.completion", "choices": [{"index": 0, "message": {"role": "assistant", "content": "{\"to\":\"4\"}", "reasoning_content": "Private thoughts."}, "finish_reason": "stop"}], "usage": {"prompt_tokens": 1, "completion_tokens": 7, "total_tokens": 8}}'
    playhead:
      format: 1
      upstream: openai
      path: /v1/chat/completions
      sample: 0
      place: 0
      order: 5
      timing: 7:326
