// Package peer is the seam between a trial and whatever its workers talk to.
// A peer speaks its protocol and keeps its state. It decides nothing about when, or with which fault.
package peer

import (
	"context"
	"net/http"
	"time"

	"github.com/retrydrill/retrydrill/internal/history"
	"github.com/retrydrill/retrydrill/internal/plan"
)

// Peer is anything that a worker talks to through the harness. It is fresh for each trial.
type Peer interface {
	// Listen gives a worker a way in of its own, so that every exchange has a known sender.
	// It returns the variables that lead there. It is called again for each of the worker's named roles, with the gates of ForRole.
	Listen(worker string, gates Gates) (env map[string]string, err error)
	// Close ends every connection, and returns when no exchange is left.
	Close()
}

// Gates is where a peer hands in its exchanges.
type Gates interface {
	// Pass takes an exchange to its end. It returns false, and leaves the exchange alone, if the trial is over.
	Pass(worker string, x Exchange) bool
	// Offer is Pass for one recipient of a mail, if a fault is to refuse it. Otherwise it leaves the exchange alone,
	// and records nothing. Mail is what is known of the mail so far.
	Offer(worker string, mail history.Call, x Exchange)
	// Admit takes a statement as far as the database. Left is closed once its sender's connection is gone.
	Admit(worker string, s history.Statement, left <-chan struct{}) Admission
	// Unfollowed tells of a feature of the protocol that was passed on unread.
	Unfollowed(worker, feature string)
	// Blocked tells of an attempt to reach a host that no peer stands in for.
	Blocked(worker, host string)
}

// Exchange is one request or mail. One goroutine calls Begin, then Commit if Begin says so, then End.
// It may wait between them for as long as it likes, and go to End early. No method runs under a lock of the harness.
type Exchange interface {
	// Request has what the peer knows of it on arrival: Destination, Call and Reused.
	Request() history.Request
	// Begin reports whether there is anything to commit.
	Begin() (executes bool)
	// Commit hands each effect to record before any other exchange can see it. Record returns the effect's number,
	// or 0 for one that is not counted, which sends no event.
	Commit(fault plan.Fault, record func(history.Effect) int)
	// End answers, refuses or loses it, and hands the answer to record before the sender can know of it.
	End(ctx context.Context, ending Ending, record func(Answer))
	// Cut ends the sender's connection, and lets the exchange live on.
	Cut()
	// Left is closed once the sender's connection is gone.
	Left() <-chan struct{}
}

// Ending says what is to go wrong with an exchange. The zero Ending is an ordinary answer.
type Ending struct {
	Fault plan.Fault
	Toxic *plan.Toxic
	// Dropped ends the connection without an answer, wherever the exchange has got to.
	Dropped bool
}

// Answer is how an exchange ended. The flags are those of history.Request.
type Answer struct {
	Outcome                history.Outcome
	Response               history.Response
	Lost, InDoubt, Refused bool
	RefusedEntry           int
	ReplaysRefusal         bool
	DeclinedLater          bool
	AwaitsCustomer         bool
}

// Admission is a statement's way on. A real server does the work, so the peer goes by these answers, where an Exchange is called.
// Unless it is Dropped, the peer must call End or Abandon, once.
type Admission interface {
	// Dropped reports whether the connection is to be reset in place of sending it.
	Dropped() bool
	Fault() plan.Fault
	// Withholds reports whether no part of the answer may reach the sender before End has returned.
	Withholds() bool
	// End hands in the answer, and reports whether the sender is to get it. If not, the connection ends as the Fault says.
	End(history.Result) bool
	// Abandon says that the server hung up without an answer.
	Abandon()
}

// Store is a Peer that holds the target's own state.
type Store interface {
	// Cut and RefuseWrites begin a fault, or end it.
	Cut(cut bool)
	RefuseWrites(refuse bool) error
	// Waits returns the statements that wait for a lock.
	Waits(context.Context) ([]Wait, error)
}

// Expiring is a Peer whose state runs out by a clock of its own.
type Expiring interface {
	Age(by time.Duration) error
	// Clocks tells which of its clocks Age moves, and which others the target relied on.
	Clocks() []history.Clock
}

// Wait is a worker's statement that waits for other workers' locks.
type Wait struct {
	Worker  string
	Holders []string
}

// Notifier is a Peer whose commits come with events for the target.
type Notifier interface {
	// Events returns all so far, in order.
	Events() []Event
}

// Event is news of an effect.
type Event struct {
	ID, Type string
	// Effect is a number in the history, or 0 for news of a failure.
	Effect int
	// Sign returns one sending.
	Sign func(at time.Time) (http.Header, []byte)
	// Rewrapped is the same news under a new id. It is nil where events have no envelope.
	Rewrapped *Event
}

// Payable is a Peer at which a customer pays for what the target has set up.
type Payable interface {
	// Offer returns the id of the last thing in a text that can be paid now, or nothing.
	Offer(text string) string
	// Invitations returns the parts of a text that ask a customer to pay now, but that are no Offer until the run
	// switches the payer on. There are none where the config has decided that.
	Invitations(text string) []string
	// Pay reports whether it could be paid. If so, it has handed the act and its effects to record, which returns their numbers.
	Pay(id string, record func(history.Request, []history.Effect) []int) bool
}

// Searchable is a Peer with look-ups that can miss an effect.
type Searchable interface {
	Lag(lagging bool)
	// Crowd buries the effects so far under other people's objects.
	Crowd()
}

// Remote is a Peer across a network.
type Remote interface {
	// NewConnections closes each connection after its answer from now on.
	NewConnections()
	// Disconnect applies a fault that stops connections, until Reconnect.
	Disconnect(plan.Fault) error
	Reconnect() error
}
