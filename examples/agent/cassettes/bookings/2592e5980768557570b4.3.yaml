version: 1
interactions:
- request:
    method: GET
    uri: https://restaurants.invalid/roma.json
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
        {"address": "1 Olive Street"}
    playhead:
      format: 1
      upstream: directory
      path: /roma.json
      sample: 0
      place: 2
      order: 5
      timing: '5:30'
      recorded_at: '2026-12-29T05:35:11.583Z'
      case: c927be
