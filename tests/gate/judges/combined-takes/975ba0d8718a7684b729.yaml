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
            "It takes five days.",
            "A refund takes 5 days."
          ],
          [
            "How long does a refund take? It takes five days.",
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
      string: '[{"entailment":0.008,"contradiction":0.0},{"entailment":0.958,"contradiction":0.001}]'
    playhead:
      format: 1
      upstream: nli
      path: /entailment
      sample: 0
      place: 0
      order: 0
      timing: 12023:85
      recorded_at: '2026-12-31T07:47:13.290Z'
      case: 1d6301
