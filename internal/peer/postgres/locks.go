package postgres

import (
	"context"
	"fmt"

	"github.com/jackc/pgx/v5"

	"github.com/retrydrill/retrydrill/internal/peer"
)

// Waits implements peer.Store. It asks the server only if a statement is under way.
func (p *Peer) Waits(ctx context.Context) (waits []peer.Wait, err error) {
	workers, busy := p.backends()
	if len(busy) == 0 {
		return nil, nil
	}
	if p.monitor == nil {
		if p.monitor, err = p.database.Connect(ctx); err != nil {
			return nil, fmt.Errorf("connecting to ask about locks: %w", err)
		}
	}
	var pid int64
	var holders []int64
	rows, _ := p.monitor.Query(ctx, `SELECT pid, pg_blocking_pids(pid) FROM unnest($1::int[]) AS pid`, busy)
	_, err = pgx.ForEachRow(rows, []any{&pid, &holders}, func() error {
		wait := peer.Wait{Worker: workers[pid]}
		for _, holder := range holders {
			wait.Holders = append(wait.Holders, workers[holder])
		}
		if len(holders) > 0 {
			waits = append(waits, wait)
		}
		return nil
	})
	if err != nil {
		return nil, fmt.Errorf("asking about locks: %w", err)
	}
	return waits, nil
}

// backends returns the worker of each of the server's processes, and those of them that owe an answer.
func (p *Peer) backends() (workers map[int64]string, busy []int64) {
	p.mu.Lock()
	defer p.mu.Unlock()
	workers = map[int64]string{}
	for _, c := range p.open {
		pid, owes := c.session.backend()
		workers[pid] = c.worker
		if owes {
			busy = append(busy, pid)
		}
	}
	return workers, busy
}
