package trial

import (
	"sync/atomic"

	"github.com/retrydrill/retrydrill/internal/result"
)

// Outcome is a judged trial. It knows whether a matcher has been given it or a copy of it.
type Outcome struct {
	trial   result.Trial
	matched *atomic.Bool
}

// OutcomeOf returns the Outcome of a trial that has been judged.
func OutcomeOf(t result.Trial) Outcome { return Outcome{t, new(atomic.Bool)} }

// Result returns the trial as a report has it.
func (o Outcome) Result() result.Trial { return o.trial }

// NoteMatch notes that a matcher has been given the outcome.
func (o Outcome) NoteMatch() { o.matched.Store(true) }

// Matched reports whether NoteMatch has been called.
func (o Outcome) Matched() bool { return o.matched.Load() }
