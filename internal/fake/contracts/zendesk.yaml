contract:
  summary: "Zendesk: support tickets; keys last 2h, search lags"
  hosts: ["*.zendesk.com"]
  key: {header: Idempotency-Key, max_length: 255, methods: [POST]}
  scope: account
  retention: 2h
  stores: [successes]
  replay: {header: X-Idempotency-Lookup, value: hit}
  mismatch: 400
  in_flight: 409
  decline: 422
  lag: 5m
