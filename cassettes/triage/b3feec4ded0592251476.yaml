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
            "content": "How can I change my username?"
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
        {"id":"chatcmpl-755","object":"chat.completion","created":1798228713,"model":"smollm2:1.7b","system_fingerprint":"fp_ollama","choices":[{"index":0,"message":{"role":"assistant","content":"Sorry, but as an AI chatbot, I don't have the ability to assist you in changing your username or any other personal information. You should contact the appropriate support team for help with this matter."},"finish_reason":"stop"}],"usage":{"prompt_tokens":45,"completion_tokens":42,"total_tokens":87}}
    playhead:
      format: 1
      upstream: openai
      path: /v1/chat/completions
      sample: 0
      place: 0
      order: 0
      timing: 4752:490
