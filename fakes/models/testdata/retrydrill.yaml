version: 1
destination:
  routes:
    - {create: POST /orders, effect: order}
    - {create: POST /shipments, effect: shipment}
    - {create: POST /labels, effect: label}
expect: {order: 1, shipment: 1, label: 1}
model:
  turns:
    - {tool: order, arguments: &order {order: "${DRILL_OP}", cents: "${DRILL_AMOUNT}"}}
    - [{tool: shipment, arguments: *order}, {tool: label, arguments: *order}]
    - {say: "Placed, for 5 €."}
target:
  deliver: sdk-agent
  clock: none
  retry_horizon: 1h
  pass_env: [CLIENT, PLAIN]
