# A booking API whose idempotency key is a field of the body.
key: {field: request_id, required: true, max_length: 64}
retention: 2h
stores: [successes, declines]
mismatch: 422
in_flight: 409
decline: {status: 410, respond: {error: sold_out}}
routes:
  - {create: POST /v2/bookings, effect: booking, required: [reference, price]}
  - {list: GET /v2/bookings, effect: booking}
  - {get: "GET /v2/bookings/{id}", effect: booking}
