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
            "content": "Urgent: the parcel with our medicine has not been delivered!"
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
        {"id":"chatcmpl-782","object":"chat.completion","created":1798228719,"model":"smollm2:1.7b","system_fingerprint":"fp_ollama","choices":[{"index":0,"message":{"role":"assistant","content":"{\n  \"team\": \"Customer Service\",\n  \"urgency\": \"High\"\n}"},"finish_reason":"stop"}],"usage":{"prompt_tokens":51,"completion_tokens":20,"total_tokens":71}}
    playhead:
      format: 1
      upstream: openai
      path: /v1/chat/completions
      sample: 0
      place: 0
      order: 0
      timing: 2831:351
