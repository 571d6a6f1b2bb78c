version: 1
story: 'Found by exploring: duplicate-effect, key-changed.'
steps:
  - fault: reset
  - deliver: a
