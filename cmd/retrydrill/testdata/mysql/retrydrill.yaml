# Each client ships an order unless it finds a shipment, and tries the INSERT again if the connection ends.
# Only with SAFE=1 does it fill in the unique column.
version: 1
destination: none
promise: once
effects:
  shipment: {sql: "SELECT id FROM shipment WHERE op = ${DRILL_OP}"}
target:
  mysql: true
  migrate: $CLIENT 'CREATE TABLE shipment (id SERIAL, op VARCHAR(80), once VARCHAR(80) UNIQUE)'
  deliver: $CLIENT
  clock: none
  pass_env: [CLIENT, SAFE]
