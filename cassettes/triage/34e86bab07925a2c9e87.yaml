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
            "content": "Where can I track my delivery?"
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
        {"id":"chatcmpl-290","object":"chat.completion","created":1798228731,"model":"smollm2:1.7b","system_fingerprint":"fp_ollama","choices":[{"index":0,"message":{"role":"assistant","content":"Sorry, as an AI chatbot, I don't have access to personal data unless it's shared with me in the course of our conversation. I'm designed to respect user privacy and confidentiality. Therefore, I'm unable to assist you in tracking your delivery. Please contact the relevant customer service for assistance"},"finish_reason":"length"}],"usage":{"prompt_tokens":45,"completion_tokens":60,"total_tokens":105}}
    playhead:
      format: 1
      upstream: openai
      path: /v1/chat/completions
      sample: 0
      place: 0
      order: 0
      timing: 6204:594
