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
      place: 0
      order: 4
      timing: '4:29'
      recorded_at: '2026-12-29T05:34:57.351Z'
      case: ee3482
