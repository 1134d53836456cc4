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
            "content": "What is the price of the yearly plan?"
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
        {"id":"chatcmpl-866","object":"chat.completion","created":1798228697,"model":"smollm2:1.7b","system_fingerprint":"fp_ollama","choices":[{"index":0,"message":{"role":"assistant","content":"Sorry, as an AI chatbot, I don't have access to real-time pricing information or any personal data about individuals unless it has been shared with me in the course of our conversation. I am designed to respect user privacy and confidentiality. Therefore, I can't provide you with the price of"},"finish_reason":"length"}],"usage":{"prompt_tokens":47,"completion_tokens":60,"total_tokens":107}}
    playhead:
      format: 1
      upstream: openai
      path: /v1/chat/completions
      sample: 0
      place: 0
      order: 0
      timing: 5247:583
