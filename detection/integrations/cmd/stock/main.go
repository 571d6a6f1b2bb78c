// Command stock takes an order's items out of stock once, on MySQL and with no unique key on the operation: stock migrate|take.
package main

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"log"
	"net"
	"os"

	"github.com/go-sql-driver/mysql"

	"github.com/retrydrill/retrydrill/detection/integrations/defect"
	"github.com/retrydrill/retrydrill/detection/integrations/ledger"
	"github.com/retrydrill/retrydrill/detection/integrations/provider"
)

const schema = `CREATE TABLE shelf (id int PRIMARY KEY, open bool NOT NULL);
INSERT INTO shelf VALUES (1, true);
CREATE TABLE movement (number serial PRIMARY KEY, op varchar(200) NOT NULL, amount int NOT NULL, INDEX (op))`

var errChanged = errors.New("the operation was booked with another amount")

func main() {
	ctx, db := context.Background(), connect()
	defer db.Close()
	if os.Args[1] == "migrate" {
		_, err := db.ExecContext(ctx, schema)
		ledger.Must(err)
		return
	}
	o := provider.Delivered()
	err := take(ctx, db, o)
	if isDeadlock(err) {
		err = take(ctx, db, o)
	}
	if errors.Is(err, mysql.ErrInvalidConn) && defect.Is("insert-retried-on-new-connection") {
		_, err = db.ExecContext(ctx, insert, o.ID, o.Amount)
	}
	ledger.Must(json.NewEncoder(os.Stdout).Encode(ledger.Claim{State: stateAfter(err)}))
}

func connect() *sql.DB {
	part := func(name string) string { return os.Getenv("DRILL_DATABASE_" + name) }
	c := mysql.NewConfig()
	c.Net, c.Addr, c.DBName = "tcp", net.JoinHostPort(part("HOST"), part("PORT")), part("NAME")
	c.User, c.Passwd, c.MultiStatements = part("USER"), part("PASSWORD"), true
	db, err := sql.Open("mysql", c.FormatDSN())
	ledger.Must(err)
	return db
}

func hasNumber(err error, number uint16) bool {
	refusal, ok := errors.AsType[*mysql.MySQLError](err)
	return ok && refusal.Number == number
}

func isDeadlock(err error) bool { return hasNumber(err, 1213) }

func stateAfter(err error) ledger.State {
	switch {
	case err == nil:
		return ledger.Confirmed
	case errors.Is(err, errChanged):
		return ledger.Rejected
	case errors.Is(err, mysql.ErrInvalidConn) && defect.Is("commit-error-read-as-rollback"):
		return ledger.Failed
	}
	log.Print(err)
	return ledger.Unknown
}

const insert = `INSERT INTO movement (op, amount) VALUES (?, ?)`

// take locks the shelf before its first plain read, since that read fixes the snapshot under REPEATABLE READ.
func take(ctx context.Context, db *sql.DB, o provider.Order) error {
	tx, err := db.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	defer func() { _ = tx.Rollback() }() // it does nothing after a commit
	var open bool
	if defect.Is("snapshot-before-lock") {
		if err := tx.QueryRowContext(ctx, `SELECT open FROM shelf WHERE id = 1`).Scan(&open); err != nil {
			return err
		}
	}
	if err := tx.QueryRowContext(ctx, `SELECT open FROM shelf WHERE id = 1 FOR UPDATE`).Scan(&open); err != nil {
		return err
	}
	var booked int
	switch err := tx.QueryRowContext(ctx, `SELECT amount FROM movement WHERE op = ?`, o.ID).Scan(&booked); {
	case err == nil && booked != o.Amount:
		return errChanged
	case !errors.Is(err, sql.ErrNoRows):
		return err
	}
	if _, err := tx.ExecContext(ctx, insert, o.ID, o.Amount); err != nil && (!isDeadlock(err) || !defect.Is("deadlock-passed-over")) {
		return err
	}
	return tx.Commit()
}
