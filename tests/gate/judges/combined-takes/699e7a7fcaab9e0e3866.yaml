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
            "A refund takes 5 days."
          ],
          [
            "How long does a refund take? Refunds, returns and exchanges A refund takes 5 days. There is no fee for a refund. A refund takes 5 days.",
            "A refund takes 5 days."
          ],
          [
            "Refunds, returns and exchanges A refund takes 5 days. A refund takes 5 days.",
            "Returns and exchanges take longer."
          ],
          [
            "How long does a refund take? Refunds, returns and exchanges A refund takes 5 days. There is no fee for a refund. A refund takes 5 days.",
            "Returns and exchanges take longer."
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
      string: '[{"entailment":0.982,"contradiction":0.005},{"entailment":0.996,"contradiction":0.0},{"entailment":0.004,"contradiction":0.001},{"entailment":0.002,"contradiction":0.002}]'
    playhead:
      format: 1
      upstream: nli
      path: /entailment
      sample: 0
      place: 0
      order: 0
      timing: 3090:171
      recorded_at: '2026-12-31T07:48:35.808Z'
      case: 1d6301
