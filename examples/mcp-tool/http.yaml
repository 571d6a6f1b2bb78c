# The safe tool, over Streamable HTTP.
version: 1
destination: zendesk
build: go build -o .bin/support .
target:
  start: LISTEN=127.0.0.1:$DRILL_PORT .bin/support
  mcp: {http: /mcp}
  deliver:
    tool: escalate_case
    json: {case_id: "${DRILL_OP}", summary: "${DRILL_TEXT}"}
  claim: {receipt: ticket}
  retry_horizon: 1h # the agent gives up before Zendesk forgets a key
  env: {ZENDESK_URL: "${DRILL_URL}", ZENDESK_TOKEN: "${DRILL_API_KEY}"}
