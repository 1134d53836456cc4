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
        "contents": [
          {
            "role": "user",
            "parts": [
              {
                "text": "Hi"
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
      string: '{"candidates": [{"content": {"role": "model", "parts": [{"text": "Done."}]}, "finishReason": "STOP"}], "modelVersion": "fake-model", "usageMetadata": {"promptTokenCount": 13, "candidatesTokenCount": 7}}'
    playhead:
      format: 1
      upstream: gemini
      path: /v1beta/models/fake-model:generateContent
      sample: 0
      place: 0
      order: 8
      timing: 1:202
