version: 1
interactions:
- request:
    method: POST
    uri: http://127.0.0.1:46883/model/fake-model/converse
    headers:
      Content-Type:
      - application/json
    body: |
      {
        "toolConfig": {
          "tools": [
            {
              "toolSpec": {
                "name": "book",
                "inputSchema": {
                  "json": {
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
            }
          ]
        },
        "messages": [
          {
            "role": "user",
            "content": [
              {
                "text": "Book both ways"
              }
            ]
          },
          {
            "role": "assistant",
            "content": [
              {
                "toolUse": {
                  "toolUseId": "tooluse_b",
                  "name": "book",
                  "input": {
                    "to": "Oslo",
                    "from": "Bergen",
                    "day": "Monday"
                  }
                }
              },
              {
                "toolUse": {
                  "toolUseId": "tooluse_a",
                  "name": "book",
                  "input": {
                    "to": "Bergen",
                    "from": "Oslo",
                    "day": "Friday"
                  }
                }
              }
            ]
          },
          {
            "role": "user",
            "content": [
              {
                "toolResult": {
                  "toolUseId": "tooluse_a",
                  "content": [
                    {
                      "text": "Seat 4."
                    }
                  ]
                }
              },
              {
                "toolResult": {
                  "toolUseId": "tooluse_b",
                  "content": [
                    {
                      "text": "Seat 9."
                    }
                  ]
                }
              }
            ]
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
      string: '{"output": {"message": {"role": "assistant", "content": [{"text": "Done."}]}}, "stopReason": "end_turn", "usage": {"inputTokens": 174, "outputTokens": 7, "totalTokens": 181}, "metrics": {"latencyMs": 5}}'
    playhead:
      format: 1
      upstream: bedrock
      path: /model/fake-model/converse
      sample: 0
      place: 0
      order: 6
      timing: 6:203
