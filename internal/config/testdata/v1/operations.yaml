version: 1
destination: stripe-v1
baseline: known.yaml
target:
  deliver: ./pay
  status: ./status
  cold_starts: true
operation:
  params: {plan: gold}
expect: {payment: 1}
operations:
  pay: {}
  refund:
    deliver: ./refund
    params: {reason: late}
    expect: {refund: 1}
    promise: once
waive:
  - {operation: Refund, rule: duplicate-effect, effect: Refund, route: POST  /v1/refunds, reason: SHOP-3}
