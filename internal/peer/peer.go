// Package peer is the seam between a trial and whatever its workers talk to.
// A peer speaks its protocol and keeps its state. It decides nothing about when, or with which fault.
package peer

import (
	"context"
	"net/http"
	"time"

	"github.com/retrydrill/retrydrill/internal/clock"
	"github.com/retrydrill/retrydrill/internal/config"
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

// Store is a Peer that holds the target's own state.
type Store interface {
	// Cut and RefuseWrites begin a fault, or end it.
	Cut(cut bool)
	RefuseWrites(refuse bool) error
	// CutConnections counts the workers' connections that Cut has reset or turned away so far.
	CutConnections() int
	// Waits returns the statements that wait for a lock.
	Waits(context.Context) ([]Wait, error)
}

// Direct is a Peer with a way past the gates, for services and for the commands that answer the harness's questions.
// If it is a Store, Cut cuts that way too.
type Direct interface {
	// Direct returns the variables that lead there.
	Direct() map[string]string
}

// Front is a Peer that stands before some of the config's services.
type Front interface {
	// Front is offered each service once it listens. If it takes it, Listen must set the service's variable.
	Front(service config.Service, address string)
}

// Clocked is a Peer whose server tells the target the time.
type Clocked interface {
	// OpenClock makes that time movable. It is called before Direct and Listen.
	OpenClock(context.Context) (clock.Clock, error)
}

// Guest is a Peer that stands in for hosts, and so takes their requests from the workers' HTTP proxy.
type Guest interface {
	// Hosts are patterns, as a contract's are.
	Hosts() []string
	Handler(worker string, gates Gates) http.Handler
}

// Briefed is a Peer that is told of each delivery before it is made.
type Briefed interface{ BriefOn(Delivery) }

// Delivery is an operation that is about to be handed to a worker.
type Delivery struct {
	Operation history.Operation
	Changed   bool
	Params    history.Params
	// Captured has the values that prepare captured for the operation.
	Captured []string
	// Expand and Arguments fill in the delivery's variables.
	Expand    func(text string) string
	Arguments func(*config.Action) []byte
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
