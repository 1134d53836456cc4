version: 1
interactions:
- request:
    method: POST
    uri: http://127.0.0.1:46883/v1beta/models/fake-model:generateContent
    headers:
      Content-Type:
      - application/json
    body: |
      {
        "tools": [
          {
            "functionDeclarations": [
              {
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
            ]
          }
        ],
        "contents": [
          {
            "role": "user",
            "parts": [
              {
                "text": "Book both ways"
              }
            ]
          },
          {
            "role": "model",
            "parts": [
              {
                "functionCall": {
                  "name": "book",
                  "args": {
                    "to": "Oslo",
                    "from": "Bergen",
                    "day": "Monday"
                  }
                }
              },
              {
                "functionCall": {
                  "name": "book",
                  "args": {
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
            "parts": [
              {
                "functionResponse": {
                  "name": "book",
                  "response": {
                    "result": "Seat 4."
                  }
                }
              },
              {
                "functionResponse": {
                  "name": "book",
                  "response": {
                    "result": "Seat 9."
                  }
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
      string: '{"candidates": [{"content": {"role": "model", "parts": [{"text": "Done."}]}, "finishReason": "STOP"}], "modelVersion": "fake-model", "usageMetadata": {"promptTokenCount": 157, "candidatesTokenCount": 7}}'
    playhead:
      format: 1
      upstream: gemini
      path: /v1beta/models/fake-model:generateContent
      sample: 0
      place: 0
      order: 4
      timing: 6:203
