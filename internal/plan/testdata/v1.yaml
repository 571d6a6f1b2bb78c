# Every key of version 1. Files like this one exist elsewhere, so it must keep loading: add to it, never change it.
version: 1
story: All that can go wrong.
steps:
  - add: same-params
  - webhooks: withhold
  - fault: reset
    write: 2
    throughout: true
  - {fault: unavailable, lookups: true}
  - hold: after-commit
    route: POST /v1/refunds
    then:
      - kill: sender
      - retry: other
  - hold: before-key
  - deliver: a
  - await: 2
  - pause: a
  - advance: 25h30m
  - {deliver: b, operation: 2}
  - resume: a
  - release: 1
  - drop: 2
  - {deliver: b, changed: true}
  - terminate: b
  - do: review
