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
documented:
  https://developer.zendesk.com/api-reference/ticketing/introduction/#idempotency: [key, missing, retention, replay, marker, mismatch]
assumed:
  - Lists are immediately consistent. Zendesk documents that search can trail by a few minutes.
  - Only creating a ticket takes a key. An update with a comment is an effect every time.
  - Every path may end in `.json`. Search knows `type`, `status`, `priority`, `external_id`, `requester`, `tags`, `subject`, `description`, `created`, `updated`, custom fields and free text.
