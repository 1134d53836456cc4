version: 1
interactions:
- request:
    method: POST
    uri: http://127.0.0.1:43529/v1/responses
    headers:
      Content-Type:
      - application/json
    body: |
      {
        "model": "m",
        "input": [
          {
            "role": "user",
            "content": "One"
          },
          {
            "id": "rs_2",
            "summary": [],
            "type": "reasoning"
          },
          {
            "id": "msg_7",
            "content": [
              {
                "annotations": [],
                "text": "{\"to\":\"1\"}",
                "type": "output_text"
              }
            ],
            "role": "assistant",
            "status": "completed",
            "type": "message"
          },
          {
            "role": "user",
            "content": "Two"
          },
          {
            "id": "rs_14",
            "summary": [],
            "type": "reasoning"
          },
          {
            "id": "msg_11",
            "content": [
              {
                "annotations": [],
                "text": "{\"to\":\"2\"}",
                "type": "output_text"
              }
            ],
            "role": "assistant",
            "status": "completed",
            "type": "message"
          },
          {
            "role": "user",
            "content": "Three"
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
      string: '{"id": "resp_14", "object": "response", "created_at": 1800000000, "model": "fake-model", "status": "completed", "incomplete_details": null, "error": null, "output": [{"id": "rs_22", "type": "reasoning", "summary": []}, {"id": "msg_13", "type": "message", "role": "assistant", "status": "completed", "content": [{"type": "output_text", "text": "Bad", "annotations": []}]}], "usage": {"input_tokens": 1, "output_tokens": 7, "total_tokens": 8}}'
    playhead:
      format: 1
      upstream: openai
      path: /v1/responses
      sample: 0
      place: 0
      order: 9
      timing: 14:441
