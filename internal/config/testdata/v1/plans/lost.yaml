version: 1
steps:
  - fault: reset
  - deliver: a
