package peer

import (
	"context"
	"encoding/json"
	"errors"
)

// ErrLocked says that a query would have had to wait for a lock.
var ErrLocked = errors.New("a table that it reads is locked")

// Database is the Peer that migrate and sql actions use. Its queries only read, and go past the gates.
type Database interface {
	// Placeholder spells the nth bound parameter, from 1.
	Placeholder(n int) string
	// Row returns a query's first row as a JSON value for each column, or nil. Any goroutine may call it.
	Row(ctx context.Context, sql string, args []string) (map[string]json.RawMessage, error)
	// Rows returns at most so many rows, each a JSON object with the columns in their order. It returns ErrLocked
	// in place of waiting for a lock.
	Rows(ctx context.Context, sql string, args []string, most int) ([]string, error)
	// KeepAsTemplate makes the database of every later trial a copy of this one. It comes after Close, in place of Drop.
	KeepAsTemplate(context.Context) error
}

// Durable is a Peer whose state would outlast its trial.
type Durable interface {
	// Drop removes the state. It comes after Close, when no worker or service is left.
	Drop() error
}
