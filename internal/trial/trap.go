package trial

import (
	"fmt"
	"slices"
	"time"

	"github.com/retrydrill/retrydrill/internal/history"
	"github.com/retrydrill/retrydrill/internal/plan"
)

// A fault that lasts throughout a delivery has bounds, since a delivery may last as long as the fault does.
const (
	// outageLasts is the bound of an outage. Lost responses go on for longer, until more attempts
	// have been hit than any SDK makes by itself, or for lossLasts.
	outageLasts  = 5 * time.Second
	lossAttempts = 10
	lossLasts    = 20 * time.Second
)

// trap is a fault or a hold that waits for its request. All but its step belongs under the trial's lock.
type trap struct {
	plan.Step
	hits     int
	firstHit time.Time
	// spent is set when it takes no further request.
	spent bool
	// needed is set if the trial shows nothing unless it fires. That holds for the first trap on a write, and for a
	// hold that is awaited; a later one may be on a retry that a safe target never makes.
	needed bool

	// The rest is about a request that is held, by a hold or as a late request.
	sender  *member
	request int
	// reached is the trial's seq when the request came to the gate; 0 before that.
	reached int
	// verdict lets the request go on, or drops it.
	verdict chan bool
	lifted  bool
	// orphaned is set when the sender can no longer get the response.
	orphaned bool
	followed bool
}

func (t *Trial) arm(s plan.Step) {
	armed := &trap{Step: s, verdict: make(chan bool, 1)}
	if s.Hold != "" {
		t.holds = append(t.holds, armed)
	}
	t.locked(func() {
		armed.needed = !s.Lookups && !slices.ContainsFunc(t.traps, func(earlier *trap) bool { return earlier.needed })
		t.traps = append(t.traps, armed)
	})
}

// spring returns the first trap that takes a request, or nil. It needs the lock.
//
// Traps fire in the order in which they were set: one lies dormant until those before it on writes have fired.
// So "a lost response, then a failed look-up" leaves alone the look-up that comes before the write.
func (t *Trial) spring(r *history.Request) *trap {
	for _, trap := range t.traps {
		if t.expire(trap); trap.spent {
			continue
		}
		if !trap.selects(r) {
			if trap.hits == 0 && !trap.Lookups {
				return nil
			}
			continue
		}
		if trap.hits++; trap.hits == 1 {
			trap.firstHit = time.Now()
		}
		trap.spent, t.faulted = !trap.Throughout, time.Now()
		return trap
	}
	return nil
}

func (trap *trap) selects(r *history.Request) bool {
	class := history.Write
	if trap.Lookups {
		class = history.Lookup
	}
	return r.Class == class && (trap.Write == 0 || trap.Write == r.Write) && (trap.Route == "" || trap.Route == r.Route)
}

// expire ends a lasting fault at its bound, or once it has shown a retry storm. It needs the lock.
func (t *Trial) expire(trap *trap) {
	if trap.hits == 0 || trap.spent {
		return
	}
	lasted := time.Since(trap.firstHit)
	outage := trap.Fault == plan.Unavailable || trap.Fault == plan.Throttle
	brief := (outage && !trap.Lookups) || trap.hits >= lossAttempts || t.run.Baseline.Background
	trap.spent = lasted > lossLasts || (brief && lasted > outageLasts) || (!trap.Lookups && trap.hits > t.config.MaxAttempts)
}

// held reports whether a request is waiting at the trap.
func (trap *trap) held() bool { return trap.reached != 0 && !trap.lifted }

// blocking reports whether a worker is waiting with it.
func (trap *trap) blocking() bool { return trap.held() && !trap.orphaned }

// missed reports whether the trial needs the trap to fire, and it has not.
func (trap *trap) missed() bool { return trap.needed && trap.hits == 0 }

// holding needs the lock.
func (t *Trial) holding(m *member) bool {
	return slices.ContainsFunc(t.traps, func(trap *trap) bool { return trap.blocking() && trap.sender == m })
}

// lift lets a held request go on, or drops it. A hold that nothing has reached is just taken away.
func (t *Trial) lift(trap *trap, release bool) {
	t.locked(func() { t.liftLocked(trap, release) })
}

func (t *Trial) liftLocked(trap *trap, release bool) {
	if trap.lifted {
		return
	}
	if trap.held() {
		text := map[bool]string{true: "released", false: "dropped"}[release]
		t.markLocked(history.Mark{Kind: history.Released, Worker: trap.sender.Name, Request: trap.request, Text: text})
		t.open++ // here, so that the driver cannot find the trial at rest before the request has woken
	}
	trap.spent, trap.lifted, t.stirred = true, true, time.Now()
	trap.verdict <- release
}

// liftAll releases the held requests that match, and reports whether there were any.
func (t *Trial) liftAll(match func(*trap) bool) (lifted bool) {
	t.locked(func() {
		for _, trap := range t.traps {
			if trap.held() && match(trap) {
				t.liftLocked(trap, true)
				lifted = true
			}
		}
	})
	return lifted
}

// relent releases a late request whose key has been blocking retries for long enough. A client that keeps asking
// about a request in flight is right to do so, and must not be led into a storm. It needs the lock.
func (t *Trial) relent() {
	for _, trap := range t.traps {
		if !trap.held() || !trap.orphaned {
			continue
		}
		conflicts := 0
		for _, r := range t.history.Requests[trap.request:] {
			if r.Outcome == history.Conflicted {
				conflicts++
			}
		}
		if conflicts >= min(lossAttempts, (t.config.MaxAttempts+1)/2) {
			t.liftLocked(trap, true)
		}
	}
}

// endLasting ends the faults that were to last throughout a delivery that has now ended.
func (t *Trial) endLasting() {
	t.locked(func() {
		for _, trap := range t.traps {
			trap.spent = trap.spent || (trap.hits > 0 && !trap.Lookups)
		}
	})
}

// endFaults disarms every trap, and leaves the trial in doubt if one that it needed never fired.
func (t *Trial) endFaults() {
	t.locked(func() {
		for _, trap := range t.traps {
			if trap.spent = true; trap.missed() && t.doubt == "" && !t.label.Tentative {
				t.doubt = fmt.Sprintf("The %s never fired: no %s came. The target does not always make the writes that its clean run made.",
					trap.describe(), trap.awaited(t.run.Baseline.Writes))
			}
		}
	})
}

func (trap *trap) describe() string {
	if trap.Hold != "" {
		return fmt.Sprintf("hold (%s)", trap.Hold)
	}
	return fmt.Sprintf("fault (%s)", trap.Fault)
}

func (trap *trap) awaited(writes []history.CleanWrite) string {
	switch {
	case trap.Write != 0:
		return fmt.Sprintf("attempt at write %d (%s)", trap.Write, writes[trap.Write-1].Route)
	case trap.Route != "":
		return "request to " + trap.Route
	}
	return "further write"
}
