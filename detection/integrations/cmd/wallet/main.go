// Command wallet books a credit once in its own database, with no unique key on the operation: wallet migrate|serializable|advisory.
// The first way relies on the isolation level, and the second on an advisory lock.
package main

import (
	"context"
	"encoding/json"
	"errors"
	"log"
	"os"

	"github.com/jackc/pgx/v5"

	"github.com/retrydrill/retrydrill/detection/integrations/defect"
	"github.com/retrydrill/retrydrill/detection/integrations/ledger"
	"github.com/retrydrill/retrydrill/detection/integrations/provider"
	"github.com/retrydrill/retrydrill/detection/integrations/store"
)

const schema = `CREATE TABLE credit (number serial PRIMARY KEY, op text NOT NULL, amount int NOT NULL)`

var errChanged = errors.New("the operation was booked with another amount")

func main() {
	ctx := context.Background()
	if os.Args[1] == "migrate" {
		store.Migrate(ctx, schema)
		return
	}
	db, o := store.Connect(ctx), provider.Delivered()
	defer db.Close(ctx)
	book := serializably
	if os.Args[1] == "advisory" {
		book = underLock
	}
	err := book(ctx, db, o)
	if db.IsClosed() && defect.Is("insert-retried-on-new-connection") {
		err = store.Transact(ctx, store.Connect(ctx), pgx.Serializable, func(tx pgx.Tx) error { return insert(ctx, tx, o) })
	}
	ledger.Must(json.NewEncoder(os.Stdout).Encode(ledger.Claim{State: stateAfter(err)}))
}

func stateAfter(err error) ledger.State {
	switch {
	case err == nil:
		return ledger.Confirmed
	case errors.Is(err, errChanged):
		return ledger.Rejected
	case defect.Is("commit-error-read-as-rollback"):
		return ledger.Failed
	}
	log.Print(err)
	return ledger.Unknown
}

func serializably(ctx context.Context, db *pgx.Conn, o provider.Order) error {
	level := pgx.Serializable
	if defect.Is("repeatable-read") {
		level = pgx.RepeatableRead
	}
	return store.Transact(ctx, db, level, func(tx pgx.Tx) error { return insertIfNew(ctx, tx, o) })
}

func underLock(ctx context.Context, db *pgx.Conn, o provider.Order) error {
	const lock = `SELECT pg_advisory_xact_lock(hashtext($1))`
	if defect.Is("lock-outside-transaction") {
		if _, err := db.Exec(ctx, lock, o.ID); err != nil {
			return err
		}
	}
	// Only under READ COMMITTED does the check see what was committed while the lock was waited for.
	level := pgx.ReadCommitted
	if defect.Is("snapshot-before-lock") {
		level = pgx.RepeatableRead
	}
	tx, err := db.BeginTx(ctx, pgx.TxOptions{IsoLevel: level})
	if err != nil {
		return err
	}
	defer func() { _ = tx.Rollback(ctx) }() // it does nothing after a commit
	if !defect.Is("lock-outside-transaction") {
		if _, err := tx.Exec(ctx, lock, o.ID); err != nil {
			return err
		}
	}
	if err := insertIfNew(ctx, tx, o); err != nil {
		return err
	}
	if err := tx.Commit(ctx); !defect.Is("commit-unchecked") {
		return err
	}
	return nil
}

func insertIfNew(ctx context.Context, tx pgx.Tx, o provider.Order) error {
	var booked int
	switch err := tx.QueryRow(ctx, `SELECT amount FROM credit WHERE op = $1`, o.ID).Scan(&booked); {
	case errors.Is(err, pgx.ErrNoRows):
		return insert(ctx, tx, o)
	case err == nil && booked != o.Amount:
		return errChanged
	default:
		return err
	}
}

func insert(ctx context.Context, tx pgx.Tx, o provider.Order) error {
	sql := `INSERT INTO credit (op, amount) VALUES ($1, $2)`
	if defect.Is("number-from-max") {
		sql = `INSERT INTO credit SELECT coalesce(max(number), 0) + 1, $1, $2 FROM credit ON CONFLICT DO NOTHING`
	}
	_, err := tx.Exec(ctx, sql, o.ID, o.Amount)
	return err
}
