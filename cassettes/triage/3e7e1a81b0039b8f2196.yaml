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
            "content": "Do you deliver parcels to Portugal?"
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
        {"id":"chatcmpl-813","object":"chat.completion","created":1798228725,"model":"smollm2:1.7b","system_fingerprint":"fp_ollama","choices":[{"index":0,"message":{"role":"assistant","content":"Sorry, as an AI, I don't have real-time access to delivery information or databases that can provide current shipping details for specific countries. I recommend checking with your local courier service or the company from which you're ordering for the most accurate and up-to-date information."},"finish_reason":"stop"}],"usage":{"prompt_tokens":45,"completion_tokens":59,"total_tokens":104}}
    playhead:
      format: 1
      upstream: openai
      path: /v1/chat/completions
      sample: 0
      place: 0
      order: 0
      timing: 6356:582
