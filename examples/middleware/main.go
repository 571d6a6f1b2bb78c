// Bank takes transfers over HTTP. Its own middleware makes them safe to retry under an Idempotency-Key.
package main

import (
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"log"
	"net/http"
	"os"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
)

const schema = `
CREATE TABLE transfers (id serial PRIMARY KEY, account text NOT NULL, reference text NOT NULL, amount bigint NOT NULL);
CREATE TABLE idempotency_keys (
	account text, key text, fingerprint bytea NOT NULL, status integer NOT NULL, body text NOT NULL,
	PRIMARY KEY (account, key)
)`

func main() {
	keyAfterwards := flag.Bool("key-afterwards", false, "the defect: take no lock, and store the key after the transfer's commit")
	flag.Parse()
	if err := run(context.Background(), flag.Arg(0), *keyAfterwards); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context, command string, keyAfterwards bool) error {
	db, err := pgxpool.New(ctx, os.Getenv("DATABASE_URL"))
	if err != nil {
		return err
	}
	defer db.Close()

	switch command {
	case "migrate":
		_, err := db.Exec(ctx, schema)
		return err
	case "serve":
		guard := inOneTransaction
		if keyAfterwards {
			guard = withKeyAfterwards
		}
		http.HandleFunc("GET /healthz", func(http.ResponseWriter, *http.Request) {})
		http.Handle("POST /transfers", idempotent(db, guard, transfer))
		return http.ListenAndServe(os.Getenv("LISTEN"), nil)
	default:
		return errors.New("usage: bank [-key-afterwards] migrate|serve")
	}
}

// transfer knows nothing of keys.
func transfer(ctx context.Context, tx pgx.Tx, r request) (reply, error) {
	var order struct {
		Reference string
		Amount    int64
	}
	if valid := json.Unmarshal(r.body, &order) == nil && order.Amount > 0; !valid {
		return refusal(http.StatusBadRequest, "a transfer needs an amount"), nil
	}
	var id int
	err := tx.QueryRow(ctx, `INSERT INTO transfers (account, reference, amount) VALUES ($1, $2, $3) RETURNING id`,
		r.account, order.Reference, order.Amount).Scan(&id)
	return reply{http.StatusCreated, fmt.Sprintf(`{"id": %d}`, id)}, err
}
