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
            "content": "Book both ways"
          }
        ],
        "tools": [
          {
            "type": "function",
            "function": {
              "name": "book",
              "parameters": {
                "type": "object",
                "properties": {
                  "to": {
                    "type": "string"
                  },
                  "from": {
                    "type": "string"
                  },
                  "day": {
                    "type": "string"
                  }
                },
                "required": [
                  "to",
                  "from",
                  "day"
                ]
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
      string: '{"id": "chatcmpl-16", "created": 1800000000, "model": "fake-model", "object": "chat.completion", "choices": [{"index": 0, "message": {"role": "assistant", "content": null, "tool_calls": [{"id": "call_17", "type": "function", "function": {"name": "book", "arguments": "{\"to\": \"Oslo\", \"from\": \"Bergen\", \"day\": \"Monday\"}"}}, {"id": "call_18", "type": "function", "function": {"name": "book", "arguments": "{\"to\": \"Bergen\", \"from\": \"Oslo\", \"day\": \"Friday\"}"}}]}, "finish_reason": "tool_calls"}], "usage": {"prompt_tokens": 71, "completion_tokens": 7, "total_tokens": 78}}'
    playhead:
      format: 1
      upstream: openai
      path: /v1/chat/completions
      sample: 0
      place: 0
      order: 0
      timing: 15:591
