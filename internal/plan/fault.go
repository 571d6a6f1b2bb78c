package plan

import (
	"slices"

	"github.com/retrydrill/retrydrill/internal/history"
)

// Fault is a way to break an exchange.
type Fault string

// The faults that any peer may be given. A peer declares those that only its own protocol has.
const (
	Reset       Fault = "reset"        // the request is served; the connection is reset instead of the response
	Close       Fault = "close"        // likewise, closed
	CutBody     Fault = "cut-body"     // likewise, closed after half of the body
	Hang        Fault = "hang"         // likewise, silent until the client gives up
	LoseRequest Fault = "lose-request" // cut before the destination takes it
	Late        Fault = "late"         // cut, and taken only when the trial settles
	LateWithKey Fault = "late-with-key"
	Error       Fault = "error"       // committed, and answered with the provider's 500
	BadGateway  Fault = "bad-gateway" // served, and answered with a gateway's HTML 502
	Decline     Fault = "decline"
	Unavailable Fault = "unavailable"
	Throttle    Fault = "throttle"

	Refused        Fault = "refused"         // no connection is accepted, from now until the delivery ends
	ConnectTimeout Fault = "connect-timeout" // likewise, and none is refused either

	DeclineLater Fault = "decline-later" // answered with a success, and declined in an event

	SerializationFailure Fault = "serialization-failure" // a statement is not run, and its transaction is aborted as in a conflict
)

// Declared is a fault that only one protocol has. That protocol's package declares it, and its exchanges say whether they take it.
type Declared struct {
	Fault Fault
	// OnTurn is set if a step aims it at a turn. Otherwise it is for writes.
	OnTurn bool
	// Needs names what it can happen to: "a request with two recipients".
	Needs string
	// Fits reports whether it could have happened to a request of a history, and for which turn if it is OnTurn.
	Fits func(*history.History, *history.Request) (turn int, fits bool)
	// Rarity is from 0 for a fault that real incidents are most often made of, to 1.
	Rarity float64
	// Declines is set if it refuses a write for good, and OnCommit if it makes no difference to a request that is only replayed.
	Declines, OnCommit bool
}

var declared []Declared

// Declare adds faults. It is for a package's init function.
func Declare(faults ...Declared) { declared = append(declared, faults...) }

// Declarations returns all that were declared.
func Declarations() []Declared { return declared }

// Declaration returns what a peer has declared of a fault, if one has.
func Declaration(f Fault) (Declared, bool) {
	if i := slices.IndexFunc(declared, func(d Declared) bool { return d.Fault == f }); i >= 0 {
		return declared[i], true
	}
	return Declared{}, false
}

// Faults lists every Fault.
func Faults() []Fault {
	faults := []Fault{
		Reset, Close, CutBody, Hang, LoseRequest, Late, LateWithKey, Error, BadGateway, Decline, Unavailable, Throttle, Refused, ConnectTimeout,
		SerializationFailure, DeclineLater,
	}
	for _, d := range declared {
		faults = append(faults, d.Fault)
	}
	return faults
}

// IsLate reports whether the fault lets a request outlive its sender's connection.
func (f Fault) IsLate() bool { return f == Late || f == LateWithKey }

// NeedsCommit reports whether the fault can only happen to a write.
func (f Fault) NeedsCommit() bool {
	d, isDeclared := Declaration(f)
	return f.IsLate() || f == Error || f == Decline || f == DeclineLater || (isDeclared && !d.OnTurn)
}

// StopsConnections reports whether the fault keeps requests from being made, rather than breaking one.
func (f Fault) StopsConnections() bool { return f == Refused || f == ConnectTimeout }

// NeedsFake reports whether the step reaches into a destination, which cannot be done to a real server.
func (s Step) NeedsFake() bool {
	return s.Fault == Decline || s.Fault == DeclineLater || s.Fault == LateWithKey || s.Hold == AfterKey
}

// StopsAt reports whether the step keeps an exchange at a gate, as a hold or as a late request.
func (s Step) StopsAt(gate Gate) bool {
	return s.Hold == gate || (s.Fault == Late && gate == BeforeKey) || (s.Fault == LateWithKey && gate == AfterKey)
}
