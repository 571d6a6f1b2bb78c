# A credit in the target's own database, through pgx under database/sql.
version: 1
destination: none
effects:
  credit: {sql: "SELECT amount FROM credit WHERE op = ${DRILL_OP}"}
target:
  postgres: true
  setup: ../.bin/dbsql pgx migrate
  deliver: ../.bin/dbsql pgx deliver
  clock: none
  pass_env: [DEFECT]
