package main

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/riverqueue/river"
	"github.com/riverqueue/river/riverdriver/riverpgxv5"
	"github.com/stripe/stripe-go/v85"
)

// maxAttempts bounds the calls to Stripe. The job itself may run more often, to store the result.
const maxAttempts = 4

type chargeArgs struct {
	Payment string `json:"payment"`
}

func (chargeArgs) Kind() string { return "charge" }

type charger struct {
	river.WorkerDefaults[chargeArgs]
	db            *pgxpool.Pool
	stripe        *stripe.Client
	retention     time.Duration
	keyPerAttempt bool
}

func consume(ctx context.Context, db *pgxpool.Pool, keyPerAttempt bool) error {
	retention, err := time.ParseDuration(os.Getenv("KEY_RETENTION"))
	if err != nil {
		return fmt.Errorf("KEY_RETENTION, which is 24h at Stripe: %w", err)
	}
	backends := stripe.NewBackendsWithConfig(&stripe.BackendConfig{
		URL:               stripe.String(os.Getenv("STRIPE_URL")),
		HTTPClient:        &http.Client{Timeout: 2 * time.Second},
		MaxNetworkRetries: stripe.Int64(0),
	})
	client := stripe.NewClient(os.Getenv("STRIPE_API_KEY"), stripe.WithBackends(backends))

	workers := river.NewWorkers()
	river.AddWorker(workers, &charger{db: db, stripe: client, retention: retention, keyPerAttempt: keyPerAttempt})
	queue, err := river.NewClient(riverpgxv5.New(db), &river.Config{
		Workers:           workers,
		Queues:            map[string]river.QueueConfig{river.QueueDefault: {MaxWorkers: 4}},
		FetchPollInterval: 200 * time.Millisecond,
	})
	if err != nil {
		return err
	}
	if err := queue.Start(ctx); err != nil {
		return err
	}
	<-queue.Stopped()
	return nil
}

func (*charger) NextRetry(job *river.Job[chargeArgs]) time.Time {
	return time.Now().Add(time.Duration(job.Attempt) * 300 * time.Millisecond)
}

func (c *charger) Work(ctx context.Context, job *river.Job[chargeArgs]) error {
	id := job.Args.Payment
	var amount int64
	var key string
	err := c.db.QueryRow(ctx, `
		UPDATE payments SET attempts = attempts + 1
		WHERE id = $1 AND state = 'pending' AND attempts < $2 AND now() - created < $3
		RETURNING amount, key`, id, maxAttempts, c.retention/2).Scan(&amount, &key)
	if errors.Is(err, pgx.ErrNoRows) {
		// Out of attempts, or the key is too old to trust: leave it for review, unless it is settled.
		_, err = c.db.Exec(ctx, `UPDATE payments SET state = 'unknown' WHERE id = $1 AND state = 'pending'`, id)
		return err
	}
	if err != nil {
		return err
	}
	if c.keyPerAttempt {
		key = fmt.Sprintf("%s-%d", key, job.Attempt)
	}

	intent, err := c.stripe.V1PaymentIntents.Create(ctx, &stripe.PaymentIntentCreateParams{
		Params:        stripe.Params{IdempotencyKey: &key},
		Amount:        &amount,
		Currency:      stripe.String("usd"),
		PaymentMethod: stripe.String("pm_card_visa"),
		Confirm:       stripe.Bool(true),
	})
	if decline, ok := errors.AsType[*stripe.CardError](err); ok {
		return c.settle(ctx, id, "failed", "", string(decline.DeclineCode))
	}
	if err != nil {
		_, storeErr := c.db.Exec(ctx, `UPDATE payments SET evidence = $2 WHERE id = $1 AND state = 'pending'`, id, err.Error())
		return errors.Join(err, storeErr)
	}
	if intent.Status != stripe.PaymentIntentStatusSucceeded {
		return c.settle(ctx, id, "unknown", intent.ID, string(intent.Status))
	}
	return c.settle(ctx, id, "confirmed", intent.ID, string(intent.Status))
}

func (c *charger) settle(ctx context.Context, id, state, receipt, evidence string) error {
	_, err := c.db.Exec(ctx, `UPDATE payments SET state = $2, receipt = $3, evidence = $4 WHERE id = $1`, id, state, receipt, evidence)
	return err
}
