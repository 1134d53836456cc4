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
            "content": "You sort support tickets. Reply with one JSON object with the keys \"team\" and \"urgency\".\n\"team\" is one of:\n- \"billing\": invoices, charges, refunds, prices\n- \"technical\": errors, crashes, bugs, outages\n- \"account\": passwords, logins, profiles, usernames\n- \"shipping\": parcels, deliveries, couriers\n\"urgency\" is \"high\" if the ticket says urgent, immediately or emergency. Otherwise it is \"normal\"."
          },
          {
            "role": "user",
            "content": "Could you send me last month's invoice?"
          },
          {
            "role": "assistant",
            "content": "{\"team\":\"billing\",\"urgency\":\"normal\"}"
          },
          {
            "role": "user",
            "content": "Urgent: the website is down for everyone!"
          },
          {
            "role": "assistant",
            "content": "{\"team\":\"technical\",\"urgency\":\"high\"}"
          },
          {
            "role": "user",
            "content": "How do I change my profile picture?"
          },
          {
            "role": "assistant",
            "content": "{\"team\":\"account\",\"urgency\":\"normal\"}"
          },
          {
            "role": "user",
            "content": "My parcel is lost and I need it immediately!"
          },
          {
            "role": "assistant",
            "content": "{\"team\":\"shipping\",\"urgency\":\"high\"}"
          },
          {
            "role": "user",
            "content": "A small bug: the chart colours are wrong."
          },
          {
            "role": "assistant",
            "content": "{\"team\":\"technical\",\"urgency\":\"normal\"}"
          },
          {
            "role": "user",
            "content": "Emergency: I am locked out and cannot log in!"
          },
          {
            "role": "assistant",
            "content": "{\"team\":\"account\",\"urgency\":\"high\"}"
          },
          {
            "role": "user",
            "content": "Which courier do you use for deliveries?"
          },
          {
            "role": "assistant",
            "content": "{\"team\":\"shipping\",\"urgency\":\"normal\"}"
          },
          {
            "role": "user",
            "content": "Urgent: you took a payment that I never approved!"
          },
          {
            "role": "assistant",
            "content": "{\"team\":\"billing\",\"urgency\":\"high\"}"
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
        {"id":"chatcmpl-743","object":"chat.completion","created":1798228668,"model":"smollm2:1.7b","system_fingerprint":"fp_ollama","choices":[{"index":0,"message":{"role":"assistant","content":"{\"team\":\"billing\",\"urgency\":\"normal\"}"},"finish_reason":"stop"}],"usage":{"prompt_tokens":392,"completion_tokens":12,"total_tokens":404}}
    playhead:
      format: 1
      upstream: openai
      path: /v1/chat/completions
      sample: 0
      place: 0
      order: 0
      timing: 1744:334
