"""Writes an invoice and its ledger entry: invoice.py migrate|safe|broken."""
import os
import sys

import pymysql

DEADLOCK = 1213
db = pymysql.connect(
    host=os.environ["DRILL_DATABASE_HOST"],
    port=int(os.environ["DRILL_DATABASE_PORT"]),
    user=os.environ["DRILL_DATABASE_USER"],
    password=os.environ["DRILL_DATABASE_PASSWORD"],
    database=os.environ["DRILL_DATABASE_NAME"],
    autocommit=True,
)
execute = db.cursor().execute


def retried(work, *args):
    try:
        return work(*args)
    except pymysql.OperationalError as error:
        if error.args[0] != DEADLOCK:
            raise
        return work(*args)


def invoice(order, run):
    db.begin()
    if run("INSERT IGNORE INTO invoice (order_id) VALUES (%s)", order):
        run("INSERT INTO ledger (order_id) VALUES (%s)", order)
    db.commit()


if sys.argv[1] == "migrate":
    execute("CREATE TABLE invoice (id SERIAL, order_id VARCHAR(80) UNIQUE)")
    execute("CREATE TABLE ledger (id SERIAL, order_id VARCHAR(80))")
elif sys.argv[1] == "safe":
    retried(invoice, os.environ["DRILL_OP"], execute)
else:
    # A deadlock rolls back the whole transaction, not only this statement.
    invoice(os.environ["DRILL_OP"], lambda *args: retried(execute, *args))
