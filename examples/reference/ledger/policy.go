package ledger

import (
	"errors"
	"math/rand/v2"
	"time"
)

// Policy bounds the work spent on an operation.
type Policy struct {
	// Timeout bounds one attempt.
	Timeout time.Duration
	// Backoff is the shortest wait after an attempt. It doubles with each, up to MaxBackoff.
	Backoff, MaxBackoff time.Duration
	// Tries bounds the attempts of one call, and MaxAttempts those of an operation's whole life.
	Tries, MaxAttempts int
	// Patience is how far into a call it will still wait for a lease or a backoff to end.
	Patience time.Duration
}

// lookupLife is how long a look-up that found nothing is relied on. It is far shorter than a
// key's life, so a request that lands after the look-up is still remembered when ours arrives.
const lookupLife = 10 * time.Minute

var errHeldBack = errors.New("held back for review")

// backoff is the wait after attempt n, with up to half as much again as jitter.
func (p Policy) backoff(n int) time.Duration {
	wait := p.Backoff
	for ; n > 1 && wait < p.MaxBackoff; n-- {
		wait *= 2
	}
	wait = min(wait, p.MaxBackoff)
	return wait + rand.N(wait/2+1)
}

// maySend decides whether one more attempt is allowed, and harmless. absentAt is the start of a
// look-up that found nothing, or zero.
func (p Policy) maySend(op *Operation, contract Contract, now, absentAt time.Time) bool {
	since, inDoubt := op.doubt()
	switch {
	case len(op.Attempts) >= p.MaxAttempts || op.Version != contract.Version:
		return false
	case !inDoubt:
		return true
	case contract.KeyLife == 0:
		// An empty look-up would not help: the first request may still be in flight.
		return false
	default:
		// While the key lives, a repeat is answered from it. Once it may have been forgotten,
		// only a fresh look-up can show that there is nothing to duplicate.
		return now.Sub(since) < contract.KeyLife || now.Sub(absentAt) < lookupLife
	}
}
