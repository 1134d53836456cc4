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
            "content": "Answer the question in one short sentence, using only the words of the articles."
          },
          {
            "role": "user",
            "content": "Articles: Parcels ship in 2 days. Shipping costs 4 euros.\n\nQuestion: How much is shipping?"
          },
          {
            "role": "assistant",
            "content": "Shipping costs 4 euros."
          },
          {
            "role": "user",
            "content": "Articles: The shop opens at 9. It is never open on Sunday.\n\nQuestion: Why do you open on Sunday?"
          },
          {
            "role": "assistant",
            "content": "It is never open on Sunday."
          },
          {
            "role": "user",
            "content": "Articles: To reset your password, click Forgot password on the sign-in page. The reset link works for 30 minutes.\n\nQuestion: How do I reset my password?"
          }
        ],
        "max_tokens": 60,
        "temperature": 0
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
        {"id":"chatcmpl-422","object":"chat.completion","created":1798231760,"model":"smollm2:1.7b","system_fingerprint":"fp_ollama","choices":[{"index":0,"message":{"role":"assistant","content":"To reset your password, click Forgot password on the sign-in page and follow the instructions provided within 30 minutes."},"finish_reason":"stop"}],"usage":{"prompt_tokens":158,"completion_tokens":27,"total_tokens":185}}
    playhead:
      format: 1
      upstream: openai
      path: /v1/chat/completions
      sample: 0
      place: 0
      order: 0
      timing: 6177:410
