# A stock movement in the target's own MySQL database, checked for and added under a row lock.
version: 1
destination: none
effects:
  movement: {sql: "SELECT number, amount FROM movement WHERE op = ${DRILL_OP}"}
target:
  mysql: true
  migrate: ../.bin/stock migrate
  deliver: ../.bin/stock take
  clock: none
  pass_env: [DEFECT]
