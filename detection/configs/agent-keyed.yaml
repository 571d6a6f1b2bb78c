# An agent that stores nothing, and whose tools' destination has keys.
version: 1
destination:
  name: desk
  routes: [{create: POST /refunds, effect: refund}, {create: POST /tickets, effect: ticket}]
expect: {refund: 1, ticket: 1}
model:
  turns:
    - {tool: refund, arguments: {case: "${DRILL_OP}", cents: "${DRILL_AMOUNT}"}}
    - {tool: ticket, arguments: {case: "${DRILL_OP}", text: "${DRILL_TEXT}"}}
    - {say: Done.}
target:
  deliver: ../.bin/agent keyed
  clock: none
  retry_horizon: 1h
  pass_env: [DEFECT]
timeouts: {hang: 500ms}
