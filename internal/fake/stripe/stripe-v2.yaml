contract:
  summary: "Stripe API v2: accounts and meter events; keys last 30 days, failures run again, lists lag"
  hosts: [api.stripe.com]
  key: {header: Idempotency-Key, max_length: 255, methods: [POST, DELETE]}
  scope: [endpoint, Stripe-Context, Stripe-Account]
  retention: 720h
  stores: [successes]
  replay: {current: true}
  mismatch: 409
  in_flight: 409
  decline: 400
  throttle: 429
  lag: 5m
  webhooks: stripe
kinds:
  account:
    role: record
    matters: &account [id, display_name, contact_email, contact_phone, dashboard, configuration, defaults, identity]
    notes: &notes [metadata, include]
  account_update: {role: record, matters: *account, notes: *notes}
  meter_event: {role: record, matters: [event_name, payload], notes: [identifier, timestamp]}
documented:
  https://docs.stripe.com/api-v2-overview: [key, missing, scope, retention, stores, replay]
  https://docs.stripe.com/api/v2/core/accounts/create: [mismatch]
  https://github.com/stripe/stripe-go: [webhooks]
assumed:
  - An account needs no field. As at Stripe, every request needs a `Stripe-Version` header, and events are thin.
  - The error codes, apart from that of a mismatch, are the fake's own choice.
  - Stripe documents that lists are eventually consistent, but not for how long.
native:
  create: {status: 200, set: {object: "${route.kind}", created: "${now.rfc3339}", livemode: false}}
  delete: {respond: {id: "${id}", object: "${object}", deleted: true}}
  list:
    order: newest
    page_size: 100
    paging: {size: limit, default: 10, after: page}
    respond: {data: "${items}", next_page_url: "${next_path}", previous_page_url: null}
