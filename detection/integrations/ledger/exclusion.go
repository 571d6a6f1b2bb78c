package ledger

import (
	"syscall"
	"time"

	"github.com/retrydrill/retrydrill/detection/integrations/defect"
)

// Exclusion is how a worker keeps others off an operation.
type Exclusion string

// The exclusions. The zero one answers "busy" while another worker has the lock.
const (
	Block Exclusion = "block" // wait for the lock
	Lease Exclusion = "lease" // note in the record until when the operation is taken
)

const leaseLength = 10 * time.Minute

// take returns what gives the operation back, or nil if another worker has it.
func (x Exclusion) take(e Entry) (release func()) {
	how := syscall.LOCK_EX | syscall.LOCK_NB
	switch {
	case defect.Is("check-then-act"):
		return func() {}
	case x == Lease:
		return lease(e)
	case x == Block:
		how = syscall.LOCK_EX
	}
	if file := Lock(string(e)+".lock", how); file != nil {
		return func() { file.Close() }
	}
	return nil
}

func lease(e Entry) (release func()) {
	until := Now().Add(leaseLength)
	e.update(func(r *record) {
		if Now().Before(r.LeaseUntil) {
			return
		}
		if !r.LeaseUntil.IsZero() && defect.Is("expired-lease-restarts") {
			clear(r.Steps[:])
		}
		r.LeaseUntil = until
		release = func() {
			e.update(func(r *record) {
				if r.LeaseUntil.Equal(until) {
					r.LeaseUntil = time.Time{}
				}
			})
		}
	})
	return release
}
