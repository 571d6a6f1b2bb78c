# Pay, then book a seat. If the booking is refused, refund.
version: 1
destination:
  - stripe-v1
  - name: venue
    retention: 24h
    routes: [{create: POST /bookings, effect: booking}, {list: GET /bookings, effect: booking}]
target:
  deliver: ../.bin/command -flow pay-book deliver
  status: ../.bin/command -flow pay-book status
  recover: ../.bin/command -flow pay-book recover
  tenants: true
  clock: offset
  pass_env: [DEFECT]
timeouts: {hang: 2500ms}
