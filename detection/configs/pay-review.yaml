# As pay.yaml, and it asks for a status that an operator can work from.
version: 1
destination: stripe-v1
target:
  deliver: ../.bin/command deliver
  status: ../.bin/command status
  recover: ../.bin/command recover
  claim: {attempts: attempts, evidence: evidence}
  tenants: true
  clock: offset
  pass_env: [DEFECT]
timeouts: {hang: 2500ms}
