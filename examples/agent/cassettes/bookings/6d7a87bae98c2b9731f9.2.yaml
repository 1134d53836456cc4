version: 1
interactions:
- request:
    method: GET
    uri: https://restaurants.invalid/lima.json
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
        {"address": "3 Harbour Road"}
    playhead:
      format: 1
      upstream: directory
      path: /lima.json
      sample: 0
      place: 1
      order: 4
      timing: '4:30'
      recorded_at: '2026-12-29T05:35:12.408Z'
      case: 755be1
