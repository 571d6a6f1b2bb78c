# Every key of version 1. Files like this one exist elsewhere, so it must keep loading: add to it, never change it.
version: 1
destination:
  - {like: stripe-v1, payer: true}
  - crm.yaml
  - name: rooms
    like: ietf
    summary: A booking API
    hosts: [api.example.com, "*.example.com"]
    key: {header: X-Request-Id, required: true, max_length: 64, methods: [POST, PUT]}
    scope: [account, X-Tenant]
    retention: 2h
    stores: [successes, declines]
    replay: {header: Replayed, value: "yes", status: 200, current: true}
    mismatch: replay
    in_flight: 409
    decline: {status: 410, respond: {error: sold_out}}
    lag: 30s
    webhooks: standard
    routes:
      - {create: POST /bookings, effect: booking, status: 200, required: [price], set: {state: held}, respond: {booking: "${id}"}}
      - {update: "POST /bookings/{id}/confirm", effect: confirmation, object: booking}
      - {delete: "DELETE /bookings/{id}", effect: cancellation}
      - {get: "GET /bookings/{id}", lag: none}
      - {list: GET /bookings, page_size: 10}
      - {create: POST /imports, when: {mode: ^live$}, each: bookings, effect: booking}
      - {call: POST /imports, respond: {valid: true}}
      - create: POST /bookings/{id}/void
        effect: cancellation
        role: money
        undoes: [{kind: booking, whole: true}, {kind: payment, amount: price, of: amount, scale: 100}]
        matters: [price]
        notes: reason
    objects:
      booking: [{id: b1}]
  - {name: queue, key: {field: meta.id, from_content: true}, routes: [{create: POST /jobs, effect: job}]}
  - name: chat
    errors: {respond: {ok: false, error: "${code}"}, codes: {declined: archived}, statuses: {invalid: 200}}
    replay: {status: 409, respond: {error: exists}}
    decline: 200
    server_error: 200
    throttle: {status: 429, headers: {Retry-After: 2}}
    optional_prefix: /api
    credential: {field: token}
    ids: number
    native: true
    routes:
      - create: POST /api/posts
        effect: post
        ids: {prefix: p_, digits: 12}
        convert: {tags: list}
        shared: [room]
        emits: [post.sent]
        decline: 410
      - {update: POST /api/close, effect: closing, object: post, by: post, idempotent: true, key: ends, credential: none}
      - {create: POST /api/many, each: posts, effect: post, atomic: false, refused: {at: "${index}"}}
      - list: GET|POST /api/rooms
        effect: post
        order: newest
        page_size: 50
        paging: {size: limit, default: 10, after: cursor, before: until}
        where: {room: .}
        item: {id: "${id}"}
        filters:
          room: {field: room, default: main, any: all, none: none, any_case: true, accepts: '^\w+$'}
          from: {field: id, is: above, inclusive: inclusive}
          q: {field: text, is: search, terms: {tag: tags}}
      - {list: GET /api/posts, page_size: 10, paging: {page: page}}
  - {name: carrier, openapi: carrier.json, key: none}
build: make shop
target:
  setup: ./shop migrate
  migrate: ./shop schema
  start:
    api: ./shop api
    consumer: ./shop consume
  ready: {api: /healthz}
  mcp: ./shop mcp
  image: shop:test
  prepare:
    - {command: ./shop user, capture: {user: user.id}}
    - http: POST /login
      form: {user: "${DRILL_CAPTURE_USER}"}
      capture: {csrf: {cookie: csrftoken}, cart: {header: Location, pattern: '/carts/(\d+)'}}
  deliver:
    http: POST /orders/${DRILL_OP}
    headers: {X-Tenant: "${DRILL_TENANT}"}
    json: {amount: "${DRILL_AMOUNT}", plan: "${DRILL_PARAM_PLAN}"}
  status: {sql: "SELECT * FROM orders WHERE id = ${DRILL_OP}"}
  recover: {tool: reconcile}
  idle: ./shop idle
  webhook: /webhooks
  postgres: true
  mysql: false
  redis: true
  services:
    cache: {start: ./shop cache}
    search: {image: "search:test", port: 9200}
  tenants: true
  network: open
  reach: [search.test]
  clock: offset
  lease: 5m
  retry_horizon: 48h
  claim:
    state: order.status
    receipt: order.payment
    attempts: order.tries
    evidence: order.errors
    states: {paid: confirmed, declined: failed}
    http: {200: pending, "303": confirmed}
    exit: {}
  on_change: revise
  env:
    ROOMS_URL: ${DRILL_URL_ROOMS}
    CONSUMER: 127.0.0.1:${DRILL_PORT_CONSUMER}
  pass_env: [LICENSE]
effects:
  shipment: {sql: "SELECT id FROM shipment WHERE op = ${DRILL_OP}"}
expect:
  payment: 1
  customer: {min: 0, max: 1}
  refund: {undoes: payment}
matters: {booking: [room]}
ignore: {payment: description, webhook: [charge.succeeded]}
operation:
  params: {plan: gold}
promise: once
max_attempts: 12
timeouts: {action: 1m, ready: 2s, settle: 3s, watch: 400ms, hang: 5s}
waive:
  - {scenario: key-expiry, variant: after-success, rule: duplicate-effect, reason: The queue drops old jobs.}
plans: [plans/*.yaml]
model:
  hosts: [llm.example.com]
  turns:
    - {tool: refund, arguments: {order: "${DRILL_OP}", cents: "${DRILL_AMOUNT}"}}
    - [{tool: open_ticket}, {tool: notify}]
    - {say: Done.}
