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
            "content": "Articles: Your card is charged on the 1st of each month. The invoice is e-mailed on the same day.\n\nQuestion: On which day of the month is my card charged?"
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
        {"id":"chatcmpl-819","object":"chat.completion","created":1798231754,"model":"smollm2:1.7b","system_fingerprint":"fp_ollama","choices":[{"index":0,"message":{"role":"assistant","content":"Your card is charged on the first day of each month."},"finish_reason":"stop"}],"usage":{"prompt_tokens":161,"completion_tokens":13,"total_tokens":174}}
    playhead:
      format: 1
      upstream: openai
      path: /v1/chat/completions
      sample: 0
      place: 0
      order: 0
      timing: 16569:341
