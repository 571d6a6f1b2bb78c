// Command inbox is a service that takes a payment, and adds a shipment to PostgreSQL when Stripe's webhook tells of it: inbox migrate|serve.
package main

import (
	"context"
	"log"
	"net/http"
	"os"

	"github.com/jackc/pgx/v5"

	"github.com/retrydrill/retrydrill/detection/integrations/defect"
	"github.com/retrydrill/retrydrill/detection/integrations/ledger"
	"github.com/retrydrill/retrydrill/detection/integrations/provider"
	"github.com/retrydrill/retrydrill/detection/integrations/store"
)

const schema = `
	CREATE TABLE inbox (payment text PRIMARY KEY);
	CREATE TABLE shipment (reference text NOT NULL)`

const (
	markSeen = `INSERT INTO inbox VALUES ($1) ON CONFLICT DO NOTHING`
	ship     = `INSERT INTO shipment VALUES ($1)`
)

func main() {
	if os.Args[1] == "migrate" {
		store.Migrate(context.Background(), schema)
		return
	}
	mux := http.NewServeMux()
	mux.Handle("POST /webhooks", provider.OnPayment(func(ctx context.Context, e provider.StripeEvent) bool {
		err := handle(ctx, e.Data.Object)
		if err != nil {
			log.Print(err)
		}
		return err == nil
	}))
	pay := ledger.Flow{Steps: []ledger.Step{provider.Payment}, Tries: 3}
	ledger.Serve(mux, pay.Deliver, ledger.Entry.Status)
}

func handle(ctx context.Context, payment provider.StripeObject) error {
	db, err := pgx.Connect(ctx, os.Getenv("DRILL_DATABASE_URL"))
	if err != nil {
		return err
	}
	defer db.Close(ctx)
	switch {
	case defect.Is("inbox-read-first"):
		return store.Transact(ctx, db, pgx.ReadCommitted, func(tx pgx.Tx) error { return shipThenMark(ctx, tx.Conn(), payment) })
	case defect.Is("marked-in-second-commit"):
		// The lock keeps rivals out, and ends with the connection.
		if _, err := db.Exec(ctx, `SELECT pg_advisory_lock(hashtext($1))`, payment.ID); err != nil {
			return err
		}
		return shipThenMark(ctx, db, payment)
	case defect.Is("marked-in-first-commit"):
		return markThenShip(ctx, db, payment)
	}
	return store.Transact(ctx, db, pgx.ReadCommitted, func(tx pgx.Tx) error { return markThenShip(ctx, tx.Conn(), payment) })
}

func markThenShip(ctx context.Context, db *pgx.Conn, payment provider.StripeObject) error {
	marked, err := db.Exec(ctx, markSeen, payment.ID)
	if err == nil && marked.RowsAffected() == 1 {
		_, err = db.Exec(ctx, ship, payment.Metadata.Order)
	}
	return err
}

func shipThenMark(ctx context.Context, db *pgx.Conn, payment provider.StripeObject) error {
	var seen bool
	if err := db.QueryRow(ctx, `SELECT EXISTS (SELECT FROM inbox WHERE payment = $1)`, payment.ID).Scan(&seen); err != nil || seen {
		return err
	}
	if _, err := db.Exec(ctx, ship, payment.Metadata.Order); err != nil {
		return err
	}
	_, err := db.Exec(ctx, markSeen, payment.ID)
	return err
}
