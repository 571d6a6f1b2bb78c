"""The client of retrydrill.yaml, on PyMySQL."""
import os
import sys

import pymysql


def run(sql, *args):
    parts = {
        key: os.environ["DRILL_DATABASE_" + key.upper()]
        for key in ("host", "user", "password")
    }
    with pymysql.connect(
        port=int(os.environ["DRILL_DATABASE_PORT"]),
        database=os.environ["DRILL_DATABASE_NAME"],
        **parts,
    ) as connection:
        rows = connection.cursor().execute(sql, args or None)
        connection.commit()
        return rows


def ship(op):
    if run("SELECT id FROM shipment WHERE op = %s", op):
        return
    once = op if os.environ.get("SAFE") else None
    insert = "INSERT IGNORE INTO shipment (op, once) VALUES (%s, %s)"
    try:
        run(insert, op, once)
    except pymysql.OperationalError:
        run(insert, op, once)


if len(sys.argv) > 1:
    run(sys.argv[1])
else:
    ship(os.environ["DRILL_OP"])
