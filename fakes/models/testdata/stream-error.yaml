version: 1
steps:
  - {fault: stream-error, turn: 2}
  - deliver: a
  - retry: a
