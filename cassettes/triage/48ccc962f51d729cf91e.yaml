version: 1
interactions:
- request:
    method: POST
    uri: http://127.0.0.1:11434/v1/chat/completions
    headers:
      Content-Type:
      - application/json
    body: |
      {
        "model": "smollm2:1.7b",
        "messages": [
          {
            "role": "system",
            "content": "You sort support tickets. Reply with one JSON object with the keys \"team\" and \"urgency\"."
          },
          {
            "role": "user",
            "content": "There is a minor bug in the CSV export: the columns are swapped."
          }
        ],
        "temperature": 0,
        "max_tokens": 60
      }
  response:
    status:
      code: 200
      message: OK
    headers:
      Content-Type:
      - application/json
    body:
      string: |
        {"id":"chatcmpl-519","object":"chat.completion","created":1798228702,"model":"smollm2:1.7b","system_fingerprint":"fp_ollama","choices":[{"index":0,"message":{"role":"assistant","content":"{\n  \"team\": \"CSV Export Bug\",\n  \"urgency\": \"Minor Bug\"\n}"},"finish_reason":"stop"}],"usage":{"prompt_tokens":54,"completion_tokens":24,"total_tokens":78}}
    playhead:
      format: 1
      upstream: openai
      path: /v1/chat/completions
      sample: 0
      place: 0
      order: 0
      timing: 2856:354
