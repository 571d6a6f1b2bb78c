// Package store is what the integrations on PostgreSQL share.
package store

import (
	"context"
	"errors"
	"os"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"github.com/retrydrill/retrydrill/detection/integrations/ledger"
)

// Connect opens a connection to the trial's database, or ends the process.
func Connect(ctx context.Context) *pgx.Conn {
	db, err := pgx.Connect(ctx, os.Getenv("DRILL_DATABASE_URL"))
	ledger.Must(err)
	return db
}

// Migrate creates the tables.
func Migrate(ctx context.Context, schema string) {
	db := Connect(ctx)
	defer db.Close(ctx)
	_, err := db.Exec(ctx, schema)
	ledger.Must(err)
}

// Transact does the work in a transaction, and again after a serialization failure, as PostgreSQL's manual advises.
func Transact(ctx context.Context, db *pgx.Conn, level pgx.TxIsoLevel, work func(pgx.Tx) error) error {
	const tries, serializationFailure = 3, "40001"
	for try := 1; ; try++ {
		err := pgx.BeginTxFunc(ctx, db, pgx.TxOptions{IsoLevel: level}, work)
		if refusal, ok := errors.AsType[*pgconn.PgError](err); !ok || refusal.Code != serializationFailure || try == tries {
			return err
		}
	}
}
