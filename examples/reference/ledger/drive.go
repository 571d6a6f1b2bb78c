package ledger

import (
	"context"
	"errors"
	"fmt"
	"time"
)

// poll is how often a waiting worker checks whether another has settled the operation.
const poll = 50 * time.Millisecond

var errOvertaken = errors.New("another worker got there first")

// drive takes an operation as far as it safely can: wait for its turn, reconcile, send, repeat.
func (r *Runner) drive(ctx context.Context, op *Operation) (*Operation, error) {
	destination, err := r.destination(op.Action)
	if err != nil {
		return nil, err
	}
	giveUp := r.Now().Add(r.Policy.Patience)

	// After the last try, one more round is worth it only to look up an attempt that is in doubt.
	for tries := 0; tries < r.Policy.Tries || op.State == Unknown; tries++ {
		if op, err = r.await(ctx, op, giveUp); err != nil || op.Settled() || op.Due.After(giveUp) {
			return op, err
		}

		// A lease that has run out proves nothing: its attempt stays in doubt like any other.
		var absentAt time.Time
		if _, inDoubt := op.doubt(); inDoubt {
			if op, absentAt, err = r.lookUp(ctx, destination, op); err != nil || op.Settled() {
				return op, err
			}
		}
		if tries == r.Policy.Tries {
			return op, nil
		}

		claimed, err := r.claim(ctx, op, destination.Contract(), absentAt)
		switch {
		case errors.Is(err, errHeldBack):
			return op, nil
		case errors.Is(err, errOvertaken):
			op, err = r.Store.Get(ctx, op.Tenant, op.ID)
		case err == nil:
			op, err = r.send(ctx, destination, claimed)
		}
		if err != nil {
			return nil, err
		}
	}
	return op, nil
}

// await returns the operation once it is settled, due, or not going to be due before giveUp.
func (r *Runner) await(ctx context.Context, op *Operation, giveUp time.Time) (*Operation, error) {
	for !op.Settled() && op.Due.After(r.Now()) && !op.Due.After(giveUp) {
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-time.After(min(poll, op.Due.Sub(r.Now()))):
		}
		var err error
		if op, err = r.Store.Get(ctx, op.Tenant, op.ID); err != nil {
			return nil, err
		}
	}
	return op, nil
}

// lookUp asks the destination for the effect. If there is none, absentAt is when it asked.
func (r *Runner) lookUp(ctx context.Context, d Destination, op *Operation) (_ *Operation, absentAt time.Time, err error) {
	asked := r.Now()
	result := d.Find(ctx, op)
	if result.Outcome == Absent {
		absentAt = asked
	}
	op, err = r.Store.update(ctx, op.Key, func(op *Operation) error {
		op.learn(r.Now(), "look-up", result)
		return nil
	})
	return op, absentAt, err
}

// claim stores the next attempt. It decides under the row's lock, so of two workers only one wins.
func (r *Runner) claim(ctx context.Context, seen *Operation, contract Contract, absentAt time.Time) (*Operation, error) {
	return r.Store.update(ctx, seen.Key, func(op *Operation) error {
		now := r.Now()
		if op.Settled() || op.Due.After(now) || len(op.Attempts) != len(seen.Attempts) {
			return errOvertaken
		}
		if !r.Policy.maySend(op, contract, now, absentAt) {
			return errHeldBack
		}
		op.begin(now, r.Policy.Timeout+r.Policy.Backoff)
		return nil
	})
}

// send makes the attempt that was just claimed and stores its result. A shutdown or a caller that
// hangs up does not interrupt it: that would turn an answer on its way into doubt.
func (r *Runner) send(ctx context.Context, d Destination, op *Operation) (*Operation, error) {
	ctx = context.WithoutCancel(ctx)
	attempt := op.Attempts[len(op.Attempts)-1]

	// The timeout counts from the claim, so a worker that was frozen in between does not wake up
	// and act on a decision that has gone stale.
	result := Result{Outcome: Deferred, Detail: "not sent: the lease ran out first"}
	if left := attempt.Started.Add(r.Policy.Timeout).Sub(r.Now()); left > 0 {
		sendCtx, cancel := context.WithTimeout(ctx, left)
		defer cancel()
		result = d.Send(sendCtx, op)
	}
	if result.Outcome == Deferred && attempt.N >= r.Policy.MaxAttempts {
		result.Outcome = Refused
	}

	op, err := r.Store.update(ctx, op.Key, func(op *Operation) error {
		op.finish(r.Now(), attempt.N, result, r.Policy.backoff(attempt.N))
		return nil
	})
	if err != nil {
		return nil, fmt.Errorf("store the result %q: %w", result.Detail, err)
	}
	return op, nil
}
