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
            "A refund takes 6 days.",
            "A refund takes 5 days."
          ],
          [
            "How long does a refund take? A refund takes 6 days.",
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
      string: '[{"entailment":0.013,"contradiction":0.965},{"entailment":0.085,"contradiction":0.7}]'
    playhead:
      format: 1
      upstream: nli
      path: /entailment
      sample: 0
      place: 0
      order: 0
      timing: 18530:85
      recorded_at: '2026-12-31T07:48:42.797Z'
      case: 1d6301
