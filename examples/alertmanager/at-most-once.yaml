# Under the default promise, the notifications that Alertmanager resends are duplicates.
version: 1
destination: {name: pager, key: none, routes: [{create: POST /pages, effect: page}]}
target:
  start: ./start
  ready: /-/ready
  deliver:
    http: POST /api/v2/alerts
    json: [{labels: {alertname: Drill, operation: "${DRILL_OP}"}, annotations: {summary: "${DRILL_TEXT}"}}]
timeouts: {settle: 8s}
