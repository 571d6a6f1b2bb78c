// Package rest decides when a trial may move on. Every decision is a pure function of a snapshot.
//
// No function here reads a clock. Time comes as a Span, which leaves out what a loaded machine withheld from the
// workers, so that load makes a trial slower and does not change its course.
package rest

import (
	"fmt"
	"time"
)

// Move is what the driver of a trial does next.
type Move int

// The moves.
const (
	Wait Move = iota
	GoOn
	// Prod is for work that stands still: end what it may rightly be waiting for.
	Prod
	// GiveUp leaves the trial without the evidence that it was waiting for.
	GiveUp
)

// Decision is a move. It has a reason unless that is the plain one: nothing is left to wait for.
type Decision struct {
	Move   Move
	Reason string
}

func because(move Move, format string, args ...any) Decision {
	return Decision{move, fmt.Sprintf(format, args...)}
}

// Limits are the config's timeouts, and what the clean run showed of the target's pace.
type Limits struct {
	Action, Settle, Watch, Hang time.Duration
	// Delay is how long a fault lasts that is waited out in real time, and Timers how long a timer inside a process is given.
	Delay, Timers time.Duration
	// Lead is the longest that the target took to get to a write, and Reply what it took to reply to the delivery.
	Lead, Reply time.Duration
	Writes      int
	// Background is set if the target replies first and works afterwards.
	Background bool
}

// headStart is the time that a worker may need to get as far as in the clean run.
func (l Limits) headStart() time.Duration { return l.Lead * 3 / 2 }

// Patience is how long nothing must happen before background work counts as standing still.
func (l Limits) Patience() time.Duration { return 3*l.Watch + 2*l.Lead }

func round(d time.Duration) time.Duration { return d.Round(100 * time.Millisecond) }
