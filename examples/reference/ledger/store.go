package ledger

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
)

// ErrNotFound means that no such operation is stored.
var ErrNotFound = errors.New("no such operation")

const (
	storeTimeout   = 5 * time.Second
	maxConnections = 4
)

// Store keeps operations and their attempts in SQLite, PostgreSQL or MySQL.
type Store struct {
	db      *sql.DB
	dialect dialect
}

// Open takes a postgres:// or mysql:// URL, or the path of a SQLite file.
func Open(database string) (*Store, error) {
	dialect, name, err := locate(database)
	if err != nil {
		return nil, err
	}
	db, err := sql.Open(dialect.driver, name)
	if err != nil {
		return nil, fmt.Errorf("open the database: %w", err)
	}
	db.SetMaxOpenConns(maxConnections)
	return &Store{db, dialect}, nil
}

// Close releases the database.
func (s *Store) Close() error { return s.db.Close() }

// Migrate creates the tables that are missing.
func (s *Store) Migrate(ctx context.Context) error {
	return s.transact(ctx, nil, func(ctx context.Context, tx transaction) error {
		return tx.exec(ctx, tx.schema)
	})
}

// Get returns a tenant's operation, or ErrNotFound.
func (s *Store) Get(ctx context.Context, tenant, id string) (op *Operation, err error) {
	err = s.transact(ctx, &sql.TxOptions{ReadOnly: true}, func(ctx context.Context, tx transaction) error {
		op, err = selectOne(ctx, tx, `tenant = ? AND id = ?`, tenant, id)
		return err
	})
	return op, err
}

// Unsettled returns the operations whose outcome is still open, oldest first.
func (s *Store) Unsettled(ctx context.Context) (ops []*Operation, err error) {
	err = s.transact(ctx, &sql.TxOptions{ReadOnly: true}, func(ctx context.Context, tx transaction) error {
		ops, err = selectAll(ctx, tx, `state IN ('pending', 'running', 'unknown')`)
		return err
	})
	return ops, err
}

// add stores op unless its tenant has used the id before, and returns whichever is stored.
// The UNIQUE constraint decides; looking first and inserting afterwards would race.
func (s *Store) add(ctx context.Context, op *Operation) (stored *Operation, err error) {
	err = s.transact(ctx, nil, func(ctx context.Context, tx transaction) error {
		err := tx.exec(ctx, `
			INSERT INTO operations (op_key, tenant, id, action, destination, params, params_version, state, created, due)
			VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?) `+tx.keepOperation,
			op.Key, op.Tenant, op.ID, op.Action, op.Destination, string(op.Params), op.Version,
			op.State, op.Created.UnixMilli(), op.Due.UnixMilli())
		if err != nil {
			return err
		}
		stored, err = selectOne(ctx, tx, `tenant = ? AND id = ?`, op.Tenant, op.ID)
		return err
	})
	return stored, err
}

// update applies change to the current operation, with every other writer kept out.
// If change returns an error, nothing is stored.
func (s *Store) update(ctx context.Context, key string, change func(*Operation) error) (op *Operation, err error) {
	err = s.transact(ctx, nil, func(ctx context.Context, tx transaction) error {
		// This locks the row, as SELECT FOR UPDATE would if SQLite had it.
		if err := tx.exec(ctx, `UPDATE operations SET due = due WHERE op_key = ?`, key); err != nil {
			return err
		}
		if op, err = selectOne(ctx, tx, `op_key = ?`, key); err != nil {
			return err
		}
		before := slices.Clone(op.Attempts)
		if err := change(op); err != nil {
			return err
		}
		return save(ctx, tx, op, before)
	})
	return op, err
}

// transact runs work in one transaction of bounded length. None is ever open during a remote call.
func (s *Store) transact(ctx context.Context, options *sql.TxOptions, work func(context.Context, transaction) error) error {
	ctx, cancel := context.WithTimeout(ctx, storeTimeout)
	defer cancel()
	tx, err := s.db.BeginTx(ctx, options)
	if err != nil {
		return fmt.Errorf("begin a transaction: %w", err)
	}
	defer func() { _ = tx.Rollback() }()
	if err := work(ctx, transaction{tx, s.dialect}); err != nil {
		return err
	}
	return tx.Commit()
}

func save(ctx context.Context, tx transaction, op *Operation, before []Attempt) error {
	evidence, err := json.Marshal(op.Evidence)
	if err != nil {
		return err
	}
	err = tx.exec(ctx, `UPDATE operations SET state = ?, receipt = ?, evidence = ?, due = ? WHERE op_key = ?`,
		op.State, op.Receipt, string(evidence), op.Due.UnixMilli(), op.Key)
	if err != nil {
		return err
	}
	for _, a := range op.Attempts {
		if slices.Contains(before, a) {
			continue
		}
		err := tx.exec(ctx, `
			INSERT INTO attempts (op_key, n, started, outcome, detail) VALUES (?, ?, ?, ?, ?) `+tx.replaceAttempt,
			op.Key, a.N, a.Started.UnixMilli(), a.Outcome, strings.ToValidUTF8(a.Detail, "?"))
		if err != nil {
			return err
		}
	}
	return nil
}

func selectOne(ctx context.Context, tx transaction, where string, args ...any) (*Operation, error) {
	ops, err := selectAll(ctx, tx, where, args...)
	if err != nil {
		return nil, err
	}
	if len(ops) == 0 {
		return nil, ErrNotFound
	}
	return ops[0], nil
}

// selectAll reads operations with their attempts in one statement, so that the two agree.
func selectAll(ctx context.Context, tx transaction, where string, args ...any) ([]*Operation, error) {
	rows, err := tx.query(ctx, `
		SELECT op_key, tenant, id, action, destination, params, params_version, state, receipt, evidence, created, due,
		       coalesce(n, 0), coalesce(started, 0), coalesce(outcome, ''), coalesce(detail, '')
		FROM operations LEFT JOIN attempts USING (op_key)
		WHERE `+where+` ORDER BY created, op_key, n`, args...)
	if err != nil {
		return nil, err
	}
	defer rows.Close()

	var ops []*Operation
	for rows.Next() {
		op, a := Operation{Attempts: []Attempt{}}, Attempt{}
		var params, evidence []byte
		var created, due, started int64
		err := rows.Scan(&op.Key, &op.Tenant, &op.ID, &op.Action, &op.Destination, &params, &op.Version,
			&op.State, &op.Receipt, &evidence, &created, &due, &a.N, &started, &a.Outcome, &a.Detail)
		if err != nil {
			return nil, err
		}
		if a.N <= 1 { // the operation's first row
			op.Params, op.Created, op.Due = params, time.UnixMilli(created).UTC(), time.UnixMilli(due).UTC()
			if err := json.Unmarshal(evidence, &op.Evidence); err != nil {
				return nil, fmt.Errorf("read the evidence of %s: %w", op.Key, err)
			}
			ops = append(ops, &op)
		}
		if a.N > 0 {
			a.Started = time.UnixMilli(started).UTC()
			owner := ops[len(ops)-1]
			owner.Attempts = append(owner.Attempts, a)
		}
	}
	return ops, rows.Err()
}
