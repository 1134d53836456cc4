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
            "content": "Call the shop"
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
                  "arguments": "{\"access_token\": \"notARealHeaderKey-0123456789\"}"
                }
              }
            ]
          },
          {
            "role": "tool",
            "tool_call_id": "call_b",
            "content": "DB_PASSWORD=notARealPassword-0123"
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
      string: '{"id": "chatcmpl-14", "created": 1800000000, "model": "fake-model", "object": "chat.completion", "choices": [{"index": 0, "message": {"role": "assistant", "content": null, "tool_calls": [{"id": "call_15", "type": "function", "function": {"name": "book", "arguments": "{\"access_token\": \"notARealHeaderKey-0123456789\"}"}}]}, "finish_reason": "tool_calls"}], "usage": {"prompt_tokens": 85, "completion_tokens": 7, "total_tokens": 92}}'
    playhead:
      format: 1
      upstream: openai
      path: /v1/chat/completions
      sample: 0
      place: 0
      order: 13
      timing: 4:435
