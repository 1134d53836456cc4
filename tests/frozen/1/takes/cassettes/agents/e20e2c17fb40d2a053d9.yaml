version: 1
interactions:
- request:
    method: POST
    uri: http://127.0.0.1:46883/api/chat
    headers:
      Content-Type:
      - application/json
    body: |
      {
        "model": "fake-model",
        "stream": false,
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
        ],
        "messages": [
          {
            "role": "user",
            "content": "Book both ways"
          },
          {
            "role": "assistant",
            "content": "",
            "tool_calls": [
              {
                "function": {
                  "name": "book",
                  "arguments": {
                    "to": "Oslo",
                    "from": "Bergen",
                    "day": "Monday"
                  }
                }
              },
              {
                "function": {
                  "name": "book",
                  "arguments": {
                    "to": "Bergen",
                    "from": "Oslo",
                    "day": "Friday"
                  }
                }
              }
            ]
          },
          {
            "role": "tool",
            "tool_name": "book",
            "content": "Seat 4."
          },
          {
            "role": "tool",
            "tool_name": "book",
            "content": "Seat 9."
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
      string: '{"model": "fake-model", "created_at": "2027-01-15T08:00:00Z", "message": {"role": "assistant", "content": "Done."}, "done": true, "done_reason": "stop", "prompt_eval_count": 157, "eval_count": 7}'
    playhead:
      format: 1
      upstream: ollama
      path: /api/chat
      sample: 0
      place: 0
      order: 5
      timing: 6:195
