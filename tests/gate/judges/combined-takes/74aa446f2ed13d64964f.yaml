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
            "A refund takes 5 days. A refund takes 5 days.",
            "It takes five days."
          ],
          [
            "How long does a refund take? Refunds, returns and exchanges A refund takes 5 days. There is no fee for a refund. A refund takes 5 days.",
            "It takes five days."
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
      string: '[{"entailment":0.96,"contradiction":0.003},{"entailment":0.985,"contradiction":0.001}]'
    playhead:
      format: 1
      upstream: nli
      path: /entailment
      sample: 0
      place: 0
      order: 0
      timing: 1035:86
      recorded_at: '2026-12-31T07:47:25.323Z'
      case: 1d6301
