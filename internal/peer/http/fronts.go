package http

import (
	"errors"
	"net/http"
	"sync/atomic"

	"github.com/retrydrill/retrydrill/internal/plan"
	"github.com/retrydrill/retrydrill/internal/wire"
)

// Fronts are a peer's listeners, which become unreachable together. They implement peer.Remote.
// Only Mark may be called from another goroutine than the one that drives the trial.
type Fronts struct {
	all            []*wire.Front
	disconnected   plan.Fault
	newConnections atomic.Bool
}

// Add takes over a listener, and gives it the fault that the others have.
func (f *Fronts) Add(front *wire.Front) error {
	f.all = append(f.all, front)
	return f.disconnect(front)
}

// Close ends every connection, and waits for the handlers.
func (f *Fronts) Close() {
	for _, front := range f.all {
		front.Close()
	}
	f.all = nil
}

// NewConnections implements peer.Remote.
func (f *Fronts) NewConnections() { f.newConnections.Store(true) }

// Mark makes a response the last on its connection, once NewConnections has been called.
func (f *Fronts) Mark(response http.Header) {
	if f.newConnections.Load() {
		response.Set("Connection", "close")
	}
}

// Disconnect implements peer.Remote.
func (f *Fronts) Disconnect(fault plan.Fault) (err error) {
	f.disconnected = fault
	for _, front := range f.all {
		err = errors.Join(err, f.disconnect(front))
	}
	return err
}

func (f *Fronts) disconnect(front *wire.Front) error {
	switch f.disconnected {
	case plan.Refused:
		front.Refuse()
	case plan.ConnectTimeout:
		return front.Stall()
	}
	return nil
}

// Reconnect implements peer.Remote.
func (f *Fronts) Reconnect() (err error) {
	f.disconnected = ""
	for _, front := range f.all {
		err = errors.Join(err, front.Reopen())
	}
	return err
}
