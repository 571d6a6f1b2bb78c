version: 1
destination: {routes: [{create: POST /orders, effect: order}]}
expect: {order: 1}
model:
  turns:
    - {tool: order, arguments: {order: "${DRILL_OP}", cents: "${DRILL_AMOUNT}"}}
    - {say: "Placed, for 5 €."}
target: {deliver: sdk-agent, clock: none, retry_horizon: 1h, pass_env: [CLIENT, PLAIN]}
plans: [stream-error.yaml]
