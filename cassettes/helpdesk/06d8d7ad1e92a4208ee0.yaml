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
            "content": "Articles: A refund takes 5 business days to reach your card. There is no fee for a refund.\n\nQuestion: How long does a refund take?"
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
        {"id":"chatcmpl-655","object":"chat.completion","created":1798231772,"model":"smollm2:1.7b","system_fingerprint":"fp_ollama","choices":[{"index":0,"message":{"role":"assistant","content":"A refund takes 5 business days to reach your card."},"finish_reason":"stop"}],"usage":{"prompt_tokens":152,"completion_tokens":13,"total_tokens":165}}
    playhead:
      format: 1
      upstream: openai
      path: /v1/chat/completions
      sample: 0
      place: 0
      order: 0
      timing: 3185:339
