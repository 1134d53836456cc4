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
            "content": "Make a key"
          }
        ],
        "stream": true
      }
  response:
    status:
      code: 200
      message: OK
    headers:
      Content-Type:
      - text/event-stream
    body:
      string: |+
        data: {"id":"chatcmpl-12","created":1800000000,"model":"fake-model","object":"chat.completion.chunk","choices":[{"index":0,"delta":{"role":"assistant","content":"Use REDACTED for that."},"finish_reason":null}]}

        data: {"id":"chatcmpl-12","created":1800000000,"model":"fake-model","object":"chat.completion.chunk","choices":[{"index":0,"delta":{},"finish_reason":"stop"}]}

        data: {"id":"chatcmpl-12","created":1800000000,"model":"fake-model","object":"chat.completion.chunk","choices":[],"usage":{"prompt_tokens":22,"completion_tokens":7,"total_tokens":29}}

        data: [DONE]

    playhead:
      format: 1
      upstream: openai
      path: /v1/chat/completions
      sample: 0
      place: 0
      order: 11
      timing: 1:1199
...
