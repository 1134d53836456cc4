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
            "We can give your money back in five days.",
            "A refund takes 5 days."
          ],
          [
            "How long does a refund take? We can give your money back in five days.",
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
      string: '[{"entailment":0.991,"contradiction":0.0},{"entailment":0.614,"contradiction":0.004}]'
    playhead:
      format: 1
      upstream: nli
      path: /entailment
      sample: 0
      place: 0
      order: 0
      timing: 11191:85
      recorded_at: '2026-12-31T07:47:30.587Z'
      case: 1d6301
