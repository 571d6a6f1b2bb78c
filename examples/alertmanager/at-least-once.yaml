# Alertmanager resends a notification until it is taken, and its receivers put up with repeats.
version: 1
destination: {name: pager, key: none, routes: [{create: POST /pages, effect: page}]}
promise: at-least-once
target:
  start: ./start
  ready: /-/ready
  deliver:
    http: POST /api/v2/alerts
    json: [{labels: {alertname: Drill, operation: "${DRILL_OP}"}, annotations: {summary: "${DRILL_TEXT}"}}]
timeouts: {settle: 8s}
