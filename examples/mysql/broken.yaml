version: 1
destination: none
promise: once
effects:
  invoice: {sql: "SELECT id FROM invoice WHERE order_id = ${DRILL_OP}"}
  entry: {sql: "SELECT id FROM ledger WHERE order_id = ${DRILL_OP}"}
target:
  mysql: true
  migrate: /usr/bin/python3 invoice.py migrate
  deliver: /usr/bin/python3 invoice.py broken
