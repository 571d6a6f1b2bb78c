package main

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"log"
	"net/http"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
)

type request struct {
	account, key      string
	body, fingerprint []byte
}

type reply struct {
	status int
	body   string
}

func refusal(status int, why string) reply { return reply{status, fmt.Sprintf(`{"error": %q}`, why)} }

// handler does a request's work in the transaction that it is given.
type handler func(context.Context, pgx.Tx, request) (reply, error)

// guard runs a handler, unless the request's key has a reply already.
type guard func(context.Context, *pgxpool.Pool, handler, request) (reply, error)

func idempotent(db *pgxpool.Pool, once guard, next handler) http.HandlerFunc {
	return func(w http.ResponseWriter, in *http.Request) {
		body, err := io.ReadAll(http.MaxBytesReader(w, in.Body, 1<<20))
		sum := sha256.Sum256(body)
		r := request{account: in.Header.Get("X-Account"), key: in.Header.Get("Idempotency-Key"), body: body, fingerprint: sum[:]}
		var out reply
		if err != nil || r.key == "" {
			out = refusal(http.StatusBadRequest, "send a whole body and an Idempotency-Key")
		} else if out, err = once(in.Context(), db, next, r); err != nil {
			log.Print(err)
			out = refusal(http.StatusServiceUnavailable, "the outcome is unknown; retry with the same key")
		}
		w.Header().Set("Content-Type", "application/json")
		w.WriteHeader(out.status)
		fmt.Fprintln(w, out.body)
	}
}

// inOneTransaction is the safe guard. The lock keeps a rival out, and a crash leaves both the work and the key, or neither.
func inOneTransaction(ctx context.Context, db *pgxpool.Pool, next handler, r request) (out reply, err error) {
	err = pgx.BeginFunc(ctx, db, func(tx pgx.Tx) (err error) {
		var locked, known bool
		if err := tx.QueryRow(ctx, `SELECT pg_try_advisory_xact_lock(hashtext($1), hashtext($2))`, r.account, r.key).Scan(&locked); err != nil {
			return err
		}
		if !locked {
			out = refusal(http.StatusConflict, "a request with this key is in flight")
			return nil
		}
		if out, known, err = storedReply(ctx, tx, r); known || err != nil {
			return err
		}
		if out, err = next(ctx, tx, r); err != nil {
			return err
		}
		return storeReply(ctx, tx, r, out)
	})
	return out, err
}

// withKeyAfterwards is the broken guard. A rival finds no key until the work is done, and a crash between the commits leaves none.
func withKeyAfterwards(ctx context.Context, db *pgxpool.Pool, next handler, r request) (out reply, err error) {
	var known bool
	err = pgx.BeginFunc(ctx, db, func(tx pgx.Tx) (err error) {
		if out, known, err = storedReply(ctx, tx, r); known || err != nil {
			return err
		}
		out, err = next(ctx, tx, r)
		return err
	})
	if known || err != nil {
		return out, err
	}
	return out, pgx.BeginFunc(ctx, db, func(tx pgx.Tx) error { return storeReply(ctx, tx, r, out) })
}

func storedReply(ctx context.Context, tx pgx.Tx, r request) (out reply, known bool, err error) {
	var fingerprint []byte
	err = tx.QueryRow(ctx, `SELECT fingerprint, status, body FROM idempotency_keys WHERE account = $1 AND key = $2`, r.account, r.key).
		Scan(&fingerprint, &out.status, &out.body)
	switch {
	case errors.Is(err, pgx.ErrNoRows):
		return out, false, nil
	case err == nil && !bytes.Equal(fingerprint, r.fingerprint):
		return refusal(http.StatusUnprocessableEntity, "this key was used for another request"), true, nil
	}
	return out, err == nil, err
}

func storeReply(ctx context.Context, tx pgx.Tx, r request, out reply) error {
	_, err := tx.Exec(ctx, `INSERT INTO idempotency_keys (account, key, fingerprint, status, body) VALUES ($1, $2, $3, $4, $5)`,
		r.account, r.key, r.fingerprint, out.status, out.body)
	return err
}
