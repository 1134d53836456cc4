version: 1
interactions:
- request:
    method: POST
    uri: http://127.0.0.1:46883/v1/responses
    headers:
      Content-Type:
      - application/json
    body: |
      {
        "model": "fake-model",
        "input": "Look it up",
        "tools": [
          {
            "type": "mcp",
            "server_label": "shop",
            "server_url": "https://mcp.example/sse",
            "headers": {
              "Authorization": "REDACTED"
            }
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
      string: '{"id": "resp_10", "object": "response", "created_at": 1800000000, "model": "fake-model", "status": "completed", "incomplete_details": null, "error": null, "output": [{"id": "msg_9", "type": "message", "role": "assistant", "status": "completed", "content": [{"type": "output_text", "text": "Done.", "annotations": []}]}], "usage": {"input_tokens": 48, "output_tokens": 7}}'
    playhead:
      format: 1
      upstream: openai
      path: /v1/responses
      sample: 0
      place: 0
      order: 9
      timing: 1:371
