package main

import (
	"context"
	"encoding/json"
	"log"
	"net/http"
	"os"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/riverqueue/river"
	"github.com/riverqueue/river/riverdriver/riverpgxv5"
)

type payment struct {
	Amount  int64  `json:"amount"`
	State   string `json:"state"`
	Receipt string `json:"receipt,omitempty"`
}

type api struct {
	db    *pgxpool.Pool
	queue *river.Client[pgx.Tx]
}

func serve(db *pgxpool.Pool) error {
	queue, err := river.NewClient(riverpgxv5.New(db), &river.Config{})
	if err != nil {
		return err
	}
	http.HandleFunc("GET /healthz", func(http.ResponseWriter, *http.Request) {})
	http.HandleFunc("PUT /payments/{id}", api{db, queue}.put)
	return http.ListenAndServe(os.Getenv("LISTEN"), nil)
}

func (a api) put(w http.ResponseWriter, r *http.Request) {
	var asked payment
	if err := json.NewDecoder(r.Body).Decode(&asked); err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	switch stored, err := a.accept(r.Context(), r.PathValue("id"), asked.Amount); {
	case err != nil:
		log.Print(err)
		http.Error(w, "repeat the request", http.StatusServiceUnavailable)
	case stored.Amount != asked.Amount:
		http.Error(w, "this payment has another amount", http.StatusConflict)
	default:
		w.Header().Set("Content-Type", "application/json")
		_ = json.NewEncoder(w).Encode(stored)
	}
}

// accept commits a new payment together with its job, so that neither exists without the other.
func (a api) accept(ctx context.Context, id string, amount int64) (stored payment, err error) {
	err = pgx.BeginFunc(ctx, a.db, func(tx pgx.Tx) error {
		inserted, err := tx.Exec(ctx, `INSERT INTO payments (id, amount) VALUES ($1, $2) ON CONFLICT DO NOTHING`, id, amount)
		if err != nil {
			return err
		}
		if inserted.RowsAffected() == 1 {
			if _, err := a.queue.InsertTx(ctx, tx, chargeArgs{Payment: id}, nil); err != nil {
				return err
			}
		}
		return tx.QueryRow(ctx, `SELECT amount, state, receipt FROM payments WHERE id = $1`, id).
			Scan(&stored.Amount, &stored.State, &stored.Receipt)
	})
	return stored, err
}
