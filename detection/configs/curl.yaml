# curl as it comes.
version: 1
destination: stripe-v1
target:
  deliver: sh ../integrations/scripts/pay.sh
  tenants: true
  clock: none
  retry_horizon: 1h
  claim: {receipt: id}
  pass_env: [DEFECT]
timeouts: {hang: 500ms}
