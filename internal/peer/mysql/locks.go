package mysql

import (
	"context"
	"fmt"
	"strings"
	"sync"
	"time"

	"github.com/go-mysql-org/go-mysql/client"

	"github.com/retrydrill/retrydrill/internal/peer"
)

// InnoDB refreshes its tables of locks only once nobody has read them for 100 ms. So all trials share one look, and pause after it.
const lockPause = 120 * time.Millisecond

// lockMonitor is the last look at the server's row locks.
type lockMonitor struct {
	mu           sync.Mutex
	began, ended time.Time
	// holders has, for each connection that waited, those that it waited for.
	holders map[string][]string
}

// Waits implements peer.Store. It asks the server only about a statement that has been under way for a moment.
func (d *database) Waits(ctx context.Context) (waits []peer.Wait, err error) {
	const moment = 5 * time.Millisecond
	open := d.connections.all()
	for id, a := range open {
		if a.since.IsZero() || time.Since(a.since) < moment {
			continue
		}
		var holders []string
		if a.namedLock != "" {
			holders, err = d.server.namedLockHolders(ctx, id, a.namedLock)
		} else {
			holders, err = d.server.rowLockHolders(ctx, id, a.since)
		}
		if err != nil {
			return nil, fmt.Errorf("asking about locks, for which the user needs the PROCESS privilege: %w", err)
		}
		wait := peer.Wait{Worker: a.worker}
		for _, holder := range holders {
			wait.Holders = append(wait.Holders, open[holder].worker)
		}
		if len(holders) > 0 {
			waits = append(waits, wait)
		}
	}
	return waits, nil
}

func (s *server) namedLockHolders(ctx context.Context, waiter, lock string) (holders []string, err error) {
	err = s.session(ctx, "", func(conn *client.Conn) error {
		rows, err := texts(conn, "SELECT IS_USED_LOCK(?) FROM information_schema.processlist WHERE id = ? AND state = 'User lock'", lock, waiter)
		for _, row := range rows {
			holders = append(holders, row[0])
		}
		return err
	})
	return holders, err
}

// rowLockHolders returns nothing until there has been a look since the statement began.
func (s *server) rowLockHolders(ctx context.Context, waiter string, since time.Time) ([]string, error) {
	m := &s.locks
	m.mu.Lock()
	defer m.mu.Unlock()
	if time.Since(m.ended) >= lockPause {
		if err := s.session(ctx, "", m.look); err != nil {
			return nil, err
		}
	}
	if m.began.Before(since) {
		return nil, nil
	}
	return m.holders[waiter], nil
}

func (m *lockMonitor) look(conn *client.Conn) error {
	waits := "information_schema.innodb_lock_waits"
	if version := conn.GetServerVersion(); !strings.Contains(version, "MariaDB") && !strings.HasPrefix(version, "5.") {
		waits = `(SELECT requesting_engine_transaction_id AS requesting_trx_id, blocking_engine_transaction_id AS blocking_trx_id
			FROM performance_schema.data_lock_waits)`
	}
	began := time.Now()
	rows, err := texts(conn, `SELECT waiter.trx_mysql_thread_id, holder.trx_mysql_thread_id FROM `+waits+` AS w
		JOIN information_schema.innodb_trx AS waiter ON waiter.trx_id = w.requesting_trx_id AND waiter.trx_state = 'LOCK WAIT'
		JOIN information_schema.innodb_trx AS holder ON holder.trx_id = w.blocking_trx_id AND holder.trx_rows_locked + holder.trx_rows_modified > 0
		WHERE waiter.trx_mysql_thread_id <> holder.trx_mysql_thread_id`)
	m.began, m.ended, m.holders = began, time.Now(), map[string][]string{}
	for _, row := range rows {
		m.holders[row[0]] = append(m.holders[row[0]], row[1])
	}
	return err
}
