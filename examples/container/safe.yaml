# The key is committed before the supplier is called.
# Unless RETRYDRILL_POSTGRES_URL is set, PostgreSQL runs in a container too.
version: 1
destination: ietf
build: ./build-image
target:
  image: retrydrill-example:local
  postgres: true
  setup: /shop -migrate
  start: /shop
  ready: /healthz
  deliver:
    http: PUT /orders/${DRILL_OP}
    json: {amount: "${DRILL_AMOUNT}", item: "${DRILL_TEXT}"}
  clock: none
  retry_horizon: 1h # callers give up long before the supplier forgets a key
  env:
    LISTEN: 127.0.0.1:${DRILL_PORT}
    DATABASE_URL: ${DRILL_DATABASE_URL}
    SUPPLIER_URL: ${DRILL_URL}
    SUPPLIER_TOKEN: ${DRILL_API_KEY}
timeouts: {hang: 6s, watch: 2s} # in a container timers keep to real time, and the shop has none that is longer
