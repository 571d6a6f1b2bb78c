# A credit in the target's own database, through psycopg 3 in pipeline mode.
version: 1
destination: none
effects:
  credit: {sql: "SELECT amount FROM credit WHERE op = ${DRILL_OP}"}
target:
  postgres: true
  setup: ../.bin/dbsql pgx migrate
  deliver: /usr/bin/python3 ../integrations/scripts/credit.py psycopg pipeline
  clock: none
  pass_env: [DEFECT]
