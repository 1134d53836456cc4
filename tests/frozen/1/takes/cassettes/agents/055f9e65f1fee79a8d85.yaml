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
                  "arguments": "{\"to\": \"Oslo\", \"from\": \"Bergen\", \"day\": \"Monday\"}"
                }
              },
              {
                "id": "call_a",
                "type": "function",
                "function": {
                  "name": "book",
                  "arguments": "{\"to\": \"Bergen\", \"from\": \"Oslo\", \"day\": \"Friday\"}"
                }
              }
            ]
          },
          {
            "role": "tool",
            "tool_call_id": "call_a",
            "content": "Seat 9."
          },
          {
            "role": "tool",
            "tool_call_id": "call_b",
            "content": "Seat 4."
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
      string: '{"id": "chatcmpl-19", "created": 1800000000, "model": "fake-model", "object": "chat.completion", "choices": [{"index": 0, "message": {"role": "assistant", "content": "Done."}, "finish_reason": "stop"}], "usage": {"prompt_tokens": 182, "completion_tokens": 7, "total_tokens": 189}}'
    playhead:
      format: 1
      upstream: openai
      path: /v1/chat/completions
      sample: 0
      place: 0
      order: 1
      timing: 4:280
