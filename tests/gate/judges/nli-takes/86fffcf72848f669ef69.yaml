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
            "Refunds, returns and exchanges",
            "Your money is back within five days."
          ],
          [
            "Refunds, returns and exchanges A refund takes 5 days. There is no fee for a refund. A refund takes 5 days.",
            "Your money is back within five days."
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
      string: '[{"entailment":0.0,"contradiction":0.0},{"entailment":0.987,"contradiction":0.001}]'
    playhead:
      format: 1
      upstream: nli
      path: /entailment
      sample: 0
      place: 0
      order: 0
      timing: 2585:83
