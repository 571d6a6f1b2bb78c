// Command outbox sends a WhatsApp message at most once, by claiming a row in PostgreSQL: outbox migrate|deliver.
package main

import (
	"context"
	"encoding/json"
	"os"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/retrydrill/retrydrill/detection/integrations/defect"
	"github.com/retrydrill/retrydrill/detection/integrations/ledger"
	"github.com/retrydrill/retrydrill/detection/integrations/provider"
)

func main() {
	ctx, cancel := context.WithTimeout(context.Background(), 15*time.Second)
	defer cancel()
	db, err := pgx.Connect(ctx, os.Getenv("DRILL_DATABASE_URL"))
	ledger.Must(err)
	defer db.Close(ctx)
	exec := func(sql string, args ...any) int64 {
		tag, err := db.Exec(ctx, sql, args...)
		ledger.Must(err)
		return tag.RowsAffected()
	}
	if os.Args[1] == "migrate" {
		exec(`CREATE TABLE outbox (reference text PRIMARY KEY, body text NOT NULL, receipt text NOT NULL DEFAULT '')`)
		return
	}

	o := provider.Delivered()
	if defect.Is("send-inside-transaction") {
		exec(`BEGIN`)
	}
	claim := ledger.Claim{State: ledger.Unknown}
	if exec(`INSERT INTO outbox VALUES ($1, $2) ON CONFLICT DO NOTHING`, o.Reference(), o.Text) == 1 {
		switch answer := provider.Message(o, "").Send(""); {
		case answer.Receipt != "":
			exec(`UPDATE outbox SET receipt = $2 WHERE reference = $1`, o.Reference(), answer.Receipt)
			claim = ledger.Claim{State: ledger.Confirmed, Receipt: answer.Receipt}
		case answer.Status/100 == 4:
			exec(`DELETE FROM outbox WHERE reference = $1`, o.Reference())
			claim.State = ledger.Failed
		}
	} else {
		var body, receipt string
		ledger.Must(db.QueryRow(ctx, `SELECT body, receipt FROM outbox WHERE reference = $1`, o.Reference()).Scan(&body, &receipt))
		if body != o.Text {
			claim.State = ledger.Rejected
		} else if receipt != "" {
			claim = ledger.Claim{State: ledger.Confirmed, Receipt: receipt}
		}
	}
	if defect.Is("send-inside-transaction") {
		exec(`COMMIT`)
	}
	ledger.Must(json.NewEncoder(os.Stdout).Encode(claim))
}
