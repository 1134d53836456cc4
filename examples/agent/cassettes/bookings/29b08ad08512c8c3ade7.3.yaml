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
      - Tue, 29 Dec 2026 04:57:04 GMT
    body:
      string: |
        {"address": "4 Birch Square"}
    playhead:
      format: 1
      upstream: directory
      path: /oslo.json
      sample: 0
      place: 2
      order: 5
      timing: '3:30'
      recorded_at: '2026-12-29T05:35:13.883Z'
      case: ee3482
