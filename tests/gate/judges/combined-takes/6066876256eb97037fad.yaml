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
            "We can give your money back in five days."
          ],
          [
            "How long does a refund take? Refunds, returns and exchanges A refund takes 5 days. There is no fee for a refund. A refund takes 5 days.",
            "We can give your money back in five days."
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
      string: '[{"entailment":0.6,"contradiction":0.013},{"entailment":0.951,"contradiction":0.001}]'
    playhead:
      format: 1
      upstream: nli
      path: /entailment
      sample: 0
      place: 0
      order: 0
      timing: 4264:85
      recorded_at: '2026-12-31T07:47:41.797Z'
      case: 1d6301
