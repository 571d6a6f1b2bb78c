// Command outbox sends a WhatsApp message at most once, by claiming a row in PostgreSQL: outbox migrate|deliver.
package main

import (
	"context"
	"encoding/json"
	"log"
	"os"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/retrydrill/retrydrill/detection/integrations/defect"
	"github.com/retrydrill/retrydrill/detection/integrations/ledger"
	"github.com/retrydrill/retrydrill/detection/integrations/provider"
	"github.com/retrydrill/retrydrill/detection/integrations/store"
)

const schema = `CREATE TABLE outbox (reference text PRIMARY KEY, body text NOT NULL, receipt text NOT NULL DEFAULT '')`

func main() {
	ctx, cancel := context.WithTimeout(context.Background(), 15*time.Second)
	defer cancel()
	if os.Args[1] == "migrate" {
		store.Migrate(ctx, schema)
		return
	}
	db := store.Connect(ctx)
	defer db.Close(ctx)
	var claim ledger.Claim
	var err error
	if defect.Is("send-inside-transaction") {
		err = store.Transact(ctx, db, pgx.Serializable, func(tx pgx.Tx) (err error) {
			claim, err = deliver(ctx, tx.Conn(), provider.Delivered())
			return err
		})
	} else {
		claim, err = deliver(ctx, db, provider.Delivered())
	}
	ledger.Must(err)
	ledger.Must(json.NewEncoder(os.Stdout).Encode(claim))
}

func deliver(ctx context.Context, db *pgx.Conn, o provider.Order) (ledger.Claim, error) {
	added, err := db.Exec(ctx, `INSERT INTO outbox VALUES ($1, $2) ON CONFLICT DO NOTHING`, o.Reference(), o.Text)
	switch {
	case err != nil && defect.Is("insert-error-passed-over"):
		log.Print(err)
	case err != nil:
		return ledger.Claim{}, err
	case added.RowsAffected() == 0:
		return recall(ctx, db, o)
	}
	switch answer := provider.Message(o, "").Send(""); {
	case answer.Receipt != "":
		_, err = db.Exec(ctx, `UPDATE outbox SET receipt = $2 WHERE reference = $1`, o.Reference(), answer.Receipt)
		return ledger.Claim{State: ledger.Confirmed, Receipt: answer.Receipt}, err
	case answer.Status/100 == 4:
		_, err = db.Exec(ctx, `DELETE FROM outbox WHERE reference = $1`, o.Reference())
		return ledger.Claim{State: ledger.Failed}, err
	}
	return ledger.Claim{State: ledger.Unknown}, nil
}

// recall answers a repeat from its row.
func recall(ctx context.Context, db *pgx.Conn, o provider.Order) (ledger.Claim, error) {
	var body, receipt string
	switch err := db.QueryRow(ctx, `SELECT body, receipt FROM outbox WHERE reference = $1`, o.Reference()).Scan(&body, &receipt); {
	case err != nil:
		return ledger.Claim{}, err
	case body != o.Text:
		return ledger.Claim{State: ledger.Rejected}, nil
	case receipt != "":
		return ledger.Claim{State: ledger.Confirmed, Receipt: receipt}, nil
	}
	return ledger.Claim{State: ledger.Unknown}, nil
}
