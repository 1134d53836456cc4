version: 1
interactions:
- request:
    method: POST
    uri: http://127.0.0.1:46883/v1/messages
    headers:
      Content-Type:
      - application/json
      Anthropic-Version:
      - '2023-06-01'
    body: |
      {
        "model": "fake-model",
        "max_tokens": 64,
        "messages": [
          {
            "role": "user",
            "content": "Book both ways"
          },
          {
            "role": "assistant",
            "content": [
              {
                "type": "tool_use",
                "id": "toolu_b",
                "name": "book",
                "input": {
                  "to": "Oslo",
                  "from": "Bergen",
                  "day": "Monday"
                }
              },
              {
                "type": "tool_use",
                "id": "toolu_a",
                "name": "book",
                "input": {
                  "to": "Bergen",
                  "from": "Oslo",
                  "day": "Friday"
                }
              }
            ]
          },
          {
            "role": "user",
            "content": [
              {
                "type": "tool_result",
                "tool_use_id": "toolu_a",
                "content": "Seat 9."
              },
              {
                "type": "tool_result",
                "tool_use_id": "toolu_b",
                "content": "Seat 4."
              }
            ]
          }
        ],
        "tools": [
          {
            "name": "book",
            "input_schema": {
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
        event: message_start
        data: {"type": "message_start", "message": {"id": "msg_20", "type": "message", "role": "assistant", "model": "fake-model", "stop_sequence": null, "content": [], "stop_reason": null, "usage": {"input_tokens": 171, "output_tokens": 1}}}

        event: content_block_start
        data: {"type": "content_block_start", "index": 0, "content_block": {"type": "text", "text": ""}}

        event: content_block_delta
        data: {"type": "content_block_delta", "index": 0, "delta": {"type": "text_delta", "text": "Done."}}

        event: content_block_stop
        data: {"type": "content_block_stop", "index": 0}

        event: message_delta
        data: {"type": "message_delta", "delta": {"stop_reason": "end_turn"}, "usage": {"output_tokens": 7}}

        event: message_stop
        data: {"type": "message_stop"}

    playhead:
      format: 1
      upstream: anthropic
      path: /v1/messages
      sample: 0
      place: 0
      order: 2
      timing: 3:761
...
