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
            "content": "Articles: Your card is charged on the 1st of each month. The invoice is e-mailed on the same day. You can cancel on any day of the month. After you cancel, your card is not charged again, and your notes stay for 60 days.\n\nQuestion: On which day of the month is my card charged?"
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
        {"id":"chatcmpl-831","object":"chat.completion","created":1798231786,"model":"smollm2:1.7b","system_fingerprint":"fp_ollama","choices":[{"index":0,"message":{"role":"assistant","content":"Your card is charged on the 1st of each month."},"finish_reason":"stop"}],"usage":{"prompt_tokens":192,"completion_tokens":14,"total_tokens":206}}
    playhead:
      format: 1
      upstream: openai
      path: /v1/chat/completions
      sample: 0
      place: 0
      order: 0
      timing: 4398:335
