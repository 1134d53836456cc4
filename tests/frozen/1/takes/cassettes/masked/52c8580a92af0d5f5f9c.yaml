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
        data: {"id": "chatcmpl-26", "created": 1800000000, "model": "fake-model", "object": "chat.completion.chunk", "choices": [{"index": 0, "delta": {"role": "assistant", "content": ""}, "finish_reason": null}]}

        data: {"id": "chatcmpl-26", "created": 1800000000, "model": "fake-model", "object": "chat.completion.chunk", "choices": [{"index": 0, "delta": {"content": "Sent to <EMA"}, "finish_reason": null}]}

        data: {"id": "chatcmpl-26", "created": 1800000000, "model": "fake-model", "object": "chat.completion.chunk", "choices": [{"index": 0, "delta": {"content": "IL_1>."}, "finish_reason": null}]}

        data: {"id": "chatcmpl-26", "created": 1800000000, "model": "fake-model", "object": "chat.completion.chunk", "choices": [{"index": 0, "delta": {}, "finish_reason": "stop"}]}

        data: {"id": "chatcmpl-26", "created": 1800000000, "model": "fake-model", "object": "chat.completion.chunk", "choices": [], "usage": {"prompt_tokens": 23, "completion_tokens": 7, "total_tokens": 30}}

        data: [DONE]

    playhead:
      format: 1
      upstream: openai
      path: /v1/chat/completions
      sample: 0
      place: 0
      order: 1
      timing: 9:987
...
