// Command jobs pays through a table of jobs in PostgreSQL, and books each payment: jobs migrate|deliver|recover.
// A delivery adds its job and runs one that is available. Recover first rescues the jobs whose lease has run out.
package main

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"os"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/retrydrill/retrydrill/detection/integrations/defect"
	"github.com/retrydrill/retrydrill/detection/integrations/ledger"
	"github.com/retrydrill/retrydrill/detection/integrations/provider"
	"github.com/retrydrill/retrydrill/detection/integrations/store"
)

const lease = 10 * time.Minute

const schema = `
	CREATE TABLE job (op text PRIMARY KEY, amount int NOT NULL, state text NOT NULL DEFAULT 'available', leased_until timestamptz);
	CREATE TABLE booking (op text NOT NULL, payment text NOT NULL)`

func main() {
	ctx := context.Background()
	if os.Args[1] == "migrate" {
		store.Migrate(ctx, schema)
		return
	}
	db := store.Connect(ctx)
	defer db.Close(ctx)
	if os.Args[1] == "recover" {
		rescue(ctx, db)
		for work(ctx, db) {
		}
		return
	}
	ledger.Must(json.NewEncoder(os.Stdout).Encode(deliver(ctx, db, provider.Delivered())))
}

func deliver(ctx context.Context, db *pgx.Conn, o provider.Order) ledger.Claim {
	_, err := db.Exec(ctx, `INSERT INTO job VALUES ($1, $2) ON CONFLICT DO NOTHING`, o.ID, o.Amount)
	ledger.Must(err)
	work(ctx, db)
	var amount int
	var state string
	ledger.Must(db.QueryRow(ctx, `SELECT amount, state FROM job WHERE op = $1`, o.ID).Scan(&amount, &state))
	switch {
	case amount != o.Amount:
		return ledger.Claim{State: ledger.Rejected}
	case state == "done":
		return ledger.Claim{State: ledger.Confirmed}
	case state == "declined":
		return ledger.Claim{State: ledger.Failed}
	}
	return ledger.Claim{State: ledger.Unknown}
}

// work runs one job, and reports whether it finished one. The key makes the payment safe to repeat, and the job's state the booking.
func work(ctx context.Context, db *pgx.Conn) bool {
	o, err := take(ctx, db)
	if errors.Is(err, pgx.ErrNoRows) {
		return false
	}
	ledger.Must(err)
	answer := provider.Payment(o, "").Send(ledger.Digest(o.ID))
	switch {
	case answer.Receipt != "":
		_, err = db.Exec(ctx, `
			WITH done AS (UPDATE job SET state = 'done' WHERE op = $1 AND state <> 'done' RETURNING op)
			INSERT INTO booking SELECT op, $2 FROM done`, o.ID, answer.Receipt)
	case answer.Status == http.StatusPaymentRequired:
		_, err = db.Exec(ctx, `UPDATE job SET state = 'declined' WHERE op = $1 AND state = 'running'`, o.ID)
	default:
		_, err = db.Exec(ctx, `UPDATE job SET state = 'available' WHERE op = $1 AND state = 'running'`, o.ID)
	}
	ledger.Must(err)
	return answer.Receipt != ""
}

func take(ctx context.Context, db *pgx.Conn) (o provider.Order, err error) {
	const next = `FROM job WHERE state = 'available' LIMIT 1 FOR UPDATE SKIP LOCKED`
	const run = `UPDATE job SET state = 'running', leased_until = $1 WHERE op = `
	until := ledger.Now().Add(lease)
	if !defect.Is("skip-locked-outside-transaction") {
		err = db.QueryRow(ctx, run+`(SELECT op `+next+`) RETURNING op, amount`, until).Scan(&o.ID, &o.Amount)
		return o, err
	}
	if err = db.QueryRow(ctx, `SELECT op, amount `+next).Scan(&o.ID, &o.Amount); err == nil {
		_, err = db.Exec(ctx, run+`$2`, until, o.ID)
	}
	return o, err
}

func rescue(ctx context.Context, db *pgx.Conn) {
	rows, err := db.Query(ctx, `SELECT op FROM job WHERE state = 'running' AND leased_until < $1`, ledger.Now())
	ledger.Must(err)
	stuck, err := pgx.CollectRows(rows, pgx.RowTo[string])
	ledger.Must(err)
	for _, op := range stuck {
		sql := `UPDATE job SET state = 'available' WHERE op = $1`
		if !defect.Is("rescue-from-stale-read") {
			sql += ` AND state = 'running'`
		}
		_, err := db.Exec(ctx, sql, op)
		ledger.Must(err)
	}
}
