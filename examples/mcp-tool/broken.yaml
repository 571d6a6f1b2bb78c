# The tool declares idempotentHint, but the model supplies the key, and makes up a new one for each call.
version: 1
destination: zendesk
build: go build -o .bin/support .
target:
  mcp: .bin/support
  deliver:
    tool: open_ticket
    json: {idempotency_key: "${DRILL_DELIVERY}", summary: "${DRILL_TEXT}"}
  claim: {receipt: ticket}
  retry_horizon: 1h # the agent gives up before Zendesk forgets a key
  env: {ZENDESK_URL: "${DRILL_URL}", ZENDESK_TOKEN: "${DRILL_API_KEY}"}
