# A credit in the target's own database, checked for and added under an advisory lock.
version: 1
destination: none
effects:
  credit: {sql: "SELECT number, amount FROM credit WHERE op = ${DRILL_OP}"}
target:
  postgres: true
  setup: ../.bin/wallet migrate
  deliver: ../.bin/wallet advisory
  clock: none
  pass_env: [DEFECT]
