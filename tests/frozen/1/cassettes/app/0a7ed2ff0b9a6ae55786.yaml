version: 1
interactions:
- request:
    method: POST
    uri: http://127.0.0.1:38311/v1/chat/completions
    headers:
      Content-Type:
      - application/json
    body: |
      {
        "model": "fake-model",
        "messages": [
          {
            "role": "user",
            "content": "Sort it"
          },
          {
            "role": "assistant",
            "content": "It is a bug."
          },
          {
            "role": "user",
            "content": "Your last reply was refused:\n- not_json: it is not one JSON value with nothing around it\nReply again with only the corrected answer."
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
      string: '{"id": "chatcmpl-4", "created": 1800000000, "model": "fake-model", "object": "chat.completion", "choices": [{"index": 0, "message": {"role": "assistant", "content": "{\"category\": \"bug\"}"}, "finish_reason": "stop"}], "usage": {"prompt_tokens": 70, "completion_tokens": 7, "total_tokens": 77}}'
    playhead:
      format: 1
      upstream: openai
      path: /v1/chat/completions
      sample: 0
      place: 0
      order: 1
      timing: 2:295
