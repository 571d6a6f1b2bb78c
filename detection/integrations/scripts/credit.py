"""Books a credit once: credit.py psycopg2|psycopg plain|pipeline|copy. The last two are psycopg 3's."""
import contextlib
import importlib
import os
import sys

driver, mode = sys.argv[1:]
op, amount = os.environ["DRILL_OP"], int(os.environ["DRILL_AMOUNT"])
db = importlib.import_module(driver).connect(os.environ["DRILL_DATABASE_URL"])


def execute(sql, *values):
    cursor = db.cursor()
    cursor.execute(sql, values)
    return cursor


def mark_seen():
    return execute("INSERT INTO seen VALUES (%s) ON CONFLICT DO NOTHING RETURNING op", op).fetchone() is not None


def credit():
    if mode == "copy":
        with db.cursor().copy("COPY credit FROM STDIN") as rows:
            rows.write_row([op, amount])
    else:
        execute("INSERT INTO credit VALUES (%s, %s)", op, amount)


def in_transaction():
    if mark_seen():
        credit()
    db.commit()


def in_autocommit():
    if execute("SELECT count(*) FROM seen WHERE op = %s", op).fetchone()[0] == 0:
        credit()
        mark_seen()


db.autocommit = os.environ.get("DEFECT") == "autocommit"
book = in_autocommit if db.autocommit else in_transaction
with db.pipeline() if mode == "pipeline" else contextlib.nullcontext():
    book()
db.close()
print('{"state": "confirmed"}')
