package main

import (
	"context"
	"errors"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgxpool"
)

type order struct {
	Amount int64  `json:"amount"`
	Item   string `json:"item"`
}

type reply struct {
	State   string `json:"state"`
	Receipt string `json:"receipt,omitempty"`
}

type shop struct {
	db       *pgxpool.Pool
	supplier supplier
}

// session is a pool, which commits each statement, or a transaction.
type session interface {
	QueryRow(ctx context.Context, sql string, args ...any) pgx.Row
	Exec(ctx context.Context, sql string, args ...any) (pgconn.CommandTag, error)
}

// place is safe: the key is committed before the supplier sees it.
func (s shop) place(ctx context.Context, id string, o order) (reply, error) {
	return s.placeIn(ctx, s.db, id, o)
}

// placeInOneTransaction is broken. It survives a lost response, as it commits on errors too. But a
// crash rolls the key back while the supplier keeps the order, and the retry gets a new key.
func (s shop) placeInOneTransaction(ctx context.Context, id string, o order) (reply, error) {
	tx, err := s.db.Begin(ctx)
	if err != nil {
		return reply{}, err
	}
	answer, err := s.placeIn(ctx, tx, id, o)
	return answer, errors.Join(err, tx.Commit(ctx))
}

func (s shop) placeIn(ctx context.Context, db session, id string, asked order) (reply, error) {
	var stored order
	var key, receipt string
	err := db.QueryRow(ctx, `
		INSERT INTO orders (id, amount, item) VALUES ($1, $2, $3)
		ON CONFLICT (id) DO UPDATE SET id = orders.id
		RETURNING amount, item, key, receipt`,
		id, asked.Amount, asked.Item).Scan(&stored.Amount, &stored.Item, &key, &receipt)
	switch {
	case err != nil:
		return reply{}, err
	case stored != asked:
		return reply{State: "rejected"}, nil
	case receipt != "":
		return reply{State: "confirmed", Receipt: receipt}, nil
	}

	if receipt, err = s.supplier.order(ctx, key, stored); err != nil {
		return reply{}, err
	}
	_, err = db.Exec(ctx, `UPDATE orders SET receipt = $2 WHERE id = $1`, id, receipt)
	return reply{State: "confirmed", Receipt: receipt}, err
}
