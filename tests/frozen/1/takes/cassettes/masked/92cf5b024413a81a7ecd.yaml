version: 1
interactions:
- request:
    method: POST
    uri: http://127.0.0.1:46883/v1/messages
    headers:
      Content-Type:
      - application/json
    body: |
      {
        "model": "fake-model",
        "max_tokens": 64,
        "messages": [
          {
            "role": "user",
            "content": "Mail <EMAIL_2>"
          }
        ],
        "system": "You write for <EMAIL_1>."
      }
  response:
    status:
      code: 200
      message: OK
    headers:
      Content-Type:
      - application/json
    body:
      string: '{"id": "msg_29", "type": "message", "role": "assistant", "model": "fake-model", "stop_sequence": null, "stop_reason": "end_turn", "content": [{"type": "text", "text": "From <EMAIL_2> to <EMAIL_1>."}], "usage": {"input_tokens": 32, "output_tokens": 7}}'
    playhead:
      format: 1
      upstream: anthropic
      path: /v1/messages
      sample: 0
      place: 0
      order: 3
      timing: 2:251
