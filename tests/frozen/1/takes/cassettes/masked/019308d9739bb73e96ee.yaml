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
            "content": "Mail <EMAIL_1>"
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
                  "arguments": "{\"to\": \"<EMAIL_2>\"}"
                }
              }
            ]
          },
          {
            "role": "tool",
            "tool_call_id": "call_b",
            "content": "{\"cc\": [\"<EMAIL_3>\", \"<EMAIL_1>\"]}"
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
      string: '{"id": "chatcmpl-27", "created": 1800000000, "model": "fake-model", "object": "chat.completion", "choices": [{"index": 0, "message": {"role": "assistant", "content": null, "tool_calls": [{"id": "call_28", "type": "function", "function": {"name": "book", "arguments": "{\"to\": \"<EMAIL_3>\", \"cc\": \"<EMAIL_2>\"}"}}]}, "finish_reason": "tool_calls"}], "usage": {"prompt_tokens": 80, "completion_tokens": 7, "total_tokens": 87}}'
    playhead:
      format: 1
      upstream: openai
      path: /v1/chat/completions
      sample: 0
      place: 0
      order: 2
      timing: 2:429
