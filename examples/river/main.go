// Billing takes payments through a River queue on PostgreSQL. Its api role stores a payment and
// its job in one transaction; its consumer role calls Stripe.
package main

import (
	"context"
	"errors"
	"flag"
	"log"
	"os"
	"os/signal"
	"syscall"

	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/riverqueue/river/riverdriver/riverpgxv5"
	"github.com/riverqueue/river/rivermigrate"
)

const schema = `CREATE TABLE IF NOT EXISTS payments (
	id       text PRIMARY KEY,
	amount   bigint NOT NULL,
	key      text NOT NULL DEFAULT gen_random_uuid(),
	created  timestamptz NOT NULL DEFAULT now(),
	state    text NOT NULL DEFAULT 'pending',
	receipt  text NOT NULL DEFAULT '',
	attempts integer NOT NULL DEFAULT 0,
	evidence text NOT NULL DEFAULT 'no answer yet'
)`

func main() {
	keyPerAttempt := flag.Bool("key-per-attempt", false, "the defect: put the job's attempt number in the key")
	flag.Parse()
	if err := run(context.Background(), flag.Arg(0), *keyPerAttempt); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context, command string, keyPerAttempt bool) error {
	db, err := pgxpool.New(ctx, os.Getenv("DATABASE_URL"))
	if err != nil {
		return err
	}
	defer db.Close()

	switch command {
	case "migrate":
		return migrate(ctx, db)
	case "api":
		return serve(db)
	case "consumer":
		ctx, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM)
		defer stop()
		return consume(ctx, db, keyPerAttempt)
	case "rescue":
		return rescue(ctx, db)
	default:
		return errors.New("usage: billing [-key-per-attempt] migrate|api|consumer|rescue")
	}
}

func migrate(ctx context.Context, db *pgxpool.Pool) error {
	migrator, err := rivermigrate.New(riverpgxv5.New(db), nil)
	if err != nil {
		return err
	}
	if _, err := migrator.Migrate(ctx, rivermigrate.DirectionUp, nil); err != nil {
		return err
	}
	_, err = db.Exec(ctx, schema)
	return err
}

// rescue does now what River's own rescuer does an hour after a crash: it requeues running jobs.
// That may run a job twice at once, which any River job has to bear.
func rescue(ctx context.Context, db *pgxpool.Pool) error {
	_, err := db.Exec(ctx, `UPDATE river_job SET state = 'available' WHERE state = 'running'`)
	return err
}
