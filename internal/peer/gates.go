package peer

import (
	"context"
	"net"

	"github.com/retrydrill/retrydrill/internal/history"
	"github.com/retrydrill/retrydrill/internal/plan"
)

// Gates is where a peer hands in its exchanges.
type Gates interface {
	// Arrive enters an exchange, and finds what is armed for it. The peer drives the Passage, and must End it.
	// It returns nil if the trial is over, and for a part that no step takes.
	Arrive(Exchange) Passage
	// Unfollowed tells of a feature of the protocol that was passed on unread.
	Unfollowed(worker, feature string)
	// Blocked tells of an attempt to reach a host that no peer stands in for.
	Blocked(worker, host string)
	// SourceOf returns the line that sent the next request on a connection, or the zero Source. Ask once for each request.
	SourceOf(*net.TCPConn) history.Source
}

// Exchange is something that a worker sent, as its peer knows it on arrival. It has either a Request or a Statement.
type Exchange struct {
	Worker, Role string
	Request      *history.Request
	Statement    *history.Statement
	// PartOf is set for a part of a request that is still being sent, such as one recipient. It is what is known of the whole.
	// Only a fault that the peer declared can take a part.
	PartOf *history.Call
	// Socket is the connection that a request came on. If it is set, Serve asks for the request's Source.
	Socket *net.TCPConn

	// Takes reports whether a step with a fault that the peer declared fits the exchange. It is nil if none does.
	Takes func(plan.Step) bool
	// Left is closed once the sender's connection is gone.
	Left <-chan struct{}
	// Cut ends the sender's connection, and lets the exchange live on.
	Cut func()
}

// Passage is one exchange's way through the gates. Its methods may be called from different goroutines, one after another.
type Passage interface {
	// Context ends with the trial. After the last gate, that of a request which hangs ends when the hang is to.
	Context() context.Context
	// Step returns what is armed for the exchange, or the zero Step.
	Step() plan.Step
	// At waits for as long as the exchange is held at a gate, and reports whether it is to go on.
	At(plan.Gate) (goOn bool)
	// Effect records what was committed, and returns its number. That is 0 for an effect that is not counted.
	Effect(history.Effect) int
	// Withholds reports whether a step may yet take the answer, so that no part of it may reach the sender before its last gate.
	Withholds() bool
	// Answer records how the exchange was answered, before the sender can know of that.
	Answer(Answer)
	// End closes the passage. Cut says that the harness has ended the sender's connection in place of an answer.
	End(cut bool)
}

// Answer is how an exchange was answered. A statement has only a Result. The flags are those of history.Request.
type Answer struct {
	Result                 history.Result
	Outcome                history.Outcome
	Response               history.Response
	Lost, InDoubt, Refused bool
	RefusedEntry           int
	ReplaysRefusal         bool
	DeclinedLater          bool
	AwaitsCustomer         bool
}

// ForRole returns the gates for a way in that only one of a worker's roles is told of. They record it as the sender.
func ForRole(role string, gates Gates) Gates { return roleGates{gates, role} }

type roleGates struct {
	Gates
	role string
}

func (g roleGates) Arrive(x Exchange) Passage {
	x.Role = g.role
	return g.Gates.Arrive(x)
}
