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
        "tools": [
          {
            "type": "function",
            "function": {
              "name": "mail",
              "description": "Mails as <EMAIL_1>."
            }
          }
        ],
        "messages": [
          {
            "role": "user",
            "content": "Mail <EMAIL_2>"
          }
        ],
        "user": "<EMAIL_3>"
      }
  response:
    status:
      code: 200
      message: OK
    headers:
      Content-Type:
      - application/json
    body:
      string: '{"id": "chatcmpl-30", "created": 1800000000, "model": "fake-model", "object": "chat.completion", "choices": [{"index": 0, "message": {"role": "assistant", "content": "From <EMAIL_1> to <EMAIL_2>."}, "finish_reason": "stop"}], "usage": {"prompt_tokens": 47, "completion_tokens": 7, "total_tokens": 54}}'
    playhead:
      format: 1
      upstream: openai
      path: /v1/chat/completions
      sample: 0
      place: 0
      order: 4
      timing: 3:301
