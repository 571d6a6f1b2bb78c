version: 1
destination: stripe-v1 # what the agent's tools call; "retrydrill list" shows the others

# What the model answers, turn by turn. The agent finds it at OPENAI_BASE_URL or ANTHROPIC_BASE_URL.
# Name your own tools here, with the arguments that a real model would give them.
model:
  turns:
    - {tool: charge, arguments: {order: "${DRILL_OP}", amount: "${DRILL_AMOUNT}"}}
    - {say: The order is paid.}

target:
  # Hands one task (DRILL_OP, DRILL_AMOUNT, DRILL_TEXT, ...) to your agent. Put DRILL_OP and DRILL_AMOUNT in its prompt.
  # It exits 0 on success, or prints {"state": "confirmed"}, "failed" or "unknown".
  # This sample is built into retrydrill: put your own command in its place.
  deliver: >-
    RETRYDRILL demo-agent

  # Point your tools' client at the fake. Nothing else from your shell gets in, unless it is under pass_env.
  env:
    STRIPE_API_BASE: ${DRILL_URL}
    STRIPE_API_KEY: ${DRILL_API_KEY}

# With several tools that write, say which effects must happen.
# expect: {refund: 1, ticket: 1}
