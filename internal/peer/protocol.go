package peer

import (
	"context"
	"time"

	"github.com/retrydrill/retrydrill/internal/config"
	"github.com/retrydrill/retrydrill/internal/history"
	"github.com/retrydrill/retrydrill/internal/process"
	"github.com/retrydrill/retrydrill/internal/wire"
)

// Protocol is listed once, in package protocols. Its package owns its config keys, its server and its wording.
type Protocol interface {
	Declaration() config.Protocol
	// Open is called once in a run whose config asks for the protocol.
	Open(context.Context, Run) (Server, error)
}

// Run is what a Server is given.
type Run struct {
	Config    *config.Config
	Authority *wire.Authority
	Janitor   *process.Janitor
}

// Server is what the trials of a run share of a protocol.
type Server interface {
	// NewPeer is called once a trial, before the config's services start. Trials run side by side.
	NewPeer(context.Context, Trial) (Peer, error)
	Close()
}

// Trial is what a Peer is given.
type Trial struct {
	Record *history.Recorder
	APIKey string
	// Gates takes what comes by a way that all workers share, and cannot be traced to one of them.
	Gates Gates
	// Seed draws from the trial's random numbers. It may be called only during NewPeer.
	Seed func() uint64
	// Hide is told of each secret that a worker may log.
	Hide func(secret string)
	// Delay is the longest that a toxic withholds an answer.
	Delay time.Duration
	// Clean is set in a run without faults.
	Clean bool
	// Background is set if the delivery that a worker is busy with says nothing of what it is working on.
	Background bool
	// Start runs a program until the trial ends, and waits until it listens. It may be called only during NewPeer.
	Start func(context.Context, Program) (Started, error)
}

// Program is a command on this machine that listens on DRILL_PORT, or else an image that listens on Port.
type Program struct {
	// Title names it in messages.
	Title   string
	Command string
	Image   *process.Image
	Port    int
	Env     map[string]string
}

// Started is a Program that listens.
type Started struct {
	Address string
	// Relay leads to Address, and is closed with the trial.
	Relay *wire.Relay
	// Moves is set if the harness moves its clock, as it does a worker's.
	Moves bool
}

// Secretive is a Server with values that must not appear in any output.
type Secretive interface{ Secrets() []string }

// Opaque is a Server of a store whose statements may be out of sight.
type Opaque interface {
	// Unreadable says why they cannot be read and what to do, or nothing if they can.
	Unreadable() string
}

// Diagnoser is a Protocol that helps to explain a clean run that went wrong.
type Diagnoser interface {
	// Unused returns an error if the target had to use the protocol, and did not.
	Unused(*history.History) error
	// Hints are added to any error of a clean run.
	Hints(*history.History) []string
	// Unrouted words a request for which it had no route. It returns nothing for a request to another peer.
	Unrouted(*history.History, history.Request) string
}

// As returns those peers, servers or protocols that have an optional interface.
func As[T, Of any](all []Of) (able []T) {
	for _, one := range all {
		if one, ok := any(one).(T); ok {
			able = append(able, one)
		}
	}
	return able
}
