version: 1
interactions:
- request:
    method: POST
    uri: http://nli.invalid/entailment
    headers:
      Content-Type:
      - application/json
    body: |
      {
        "model": "MoritzLaurer/mDeBERTa-v3-base-xnli-multilingual-nli-2mil7",
        "pairs": [
          [
            "A refund takes 5 days. Returns and exchanges take longer.",
            "A refund takes 5 days."
          ],
          [
            "How long does a refund take? A refund takes 5 days. Returns and exchanges take longer.",
            "A refund takes 5 days."
          ]
        ]
      }
  response:
    status:
      code: 200
      message: OK
    headers:
      Content-Type:
      - application/json
    body:
      string: '[{"entailment":0.957,"contradiction":0.001},{"entailment":0.99,"contradiction":0.001}]'
    playhead:
      format: 1
      upstream: nli
      path: /entailment
      sample: 0
      place: 0
      order: 0
      timing: 20563:86
      recorded_at: '2026-12-31T07:48:15.219Z'
      case: 1d6301
