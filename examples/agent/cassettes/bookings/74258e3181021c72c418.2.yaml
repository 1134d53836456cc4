version: 1
interactions:
- request:
    method: GET
    uri: https://restaurants.invalid/kyoto.json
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
        {"address": "2 Cherry Lane"}
    playhead:
      format: 1
      upstream: directory
      path: /kyoto.json
      sample: 0
      place: 1
      order: 10
      timing: '2:29'
      recorded_at: '2026-12-29T05:35:14.729Z'
      case: ee3482
