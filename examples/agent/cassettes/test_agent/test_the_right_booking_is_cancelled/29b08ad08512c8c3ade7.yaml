version: 1
interactions:
- request:
    method: GET
    uri: https://restaurants.invalid/oslo.json
    headers: {}
    body: null
  response:
    status:
      code: 200
      message: OK
    headers:
      Content-Type:
      - application/json
      Last-Modified:
      - Sat, 26 Dec 2026 11:50:16 GMT
    body:
      string: |
        {"address": "4 Birch Square"}
    playhead:
      format: 1
      upstream: directory
      path: /oslo.json
      sample: 0
      place: 0
      order: 2
      timing: '27:30'
      recorded_at: '2026-12-26T11:50:39.374Z'
