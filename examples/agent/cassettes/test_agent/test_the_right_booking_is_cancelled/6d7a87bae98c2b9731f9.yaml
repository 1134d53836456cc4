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
      - Sat, 26 Dec 2026 11:50:16 GMT
    body:
      string: |
        {"address": "3 Harbour Road"}
    playhead:
      format: 1
      upstream: directory
      path: /lima.json
      sample: 0
      place: 0
      order: 1
      timing: '10:30'
      recorded_at: '2026-12-26T11:50:39.361Z'
