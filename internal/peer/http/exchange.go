package http

import (
	"github.com/retrydrill/retrydrill/internal/fake"
	"github.com/retrydrill/retrydrill/internal/history"
	"github.com/retrydrill/retrydrill/internal/peer"
	"github.com/retrydrill/retrydrill/internal/plan"
	"github.com/retrydrill/retrydrill/internal/wire"
)

// exchange is one request. It implements peer.Served.
type exchange struct {
	peer        *Peer
	destination *destination
	fake        *fake.Exchange
	Responder
}

func (x *exchange) Exchange() peer.Exchange {
	r := history.Request{Destination: x.destination.contract.Name(), Call: x.fake.Call(), Reused: wire.ConnOf(x.Request).Reused()}
	return peer.Exchange{Request: &r, Socket: wire.ConnOf(x.Request).Socket(), Takes: x.takes, Left: x.Left(), Cut: x.Cut}
}

func (x *exchange) Begin() bool {
	x.peer.mu.Lock()
	defer x.peer.mu.Unlock()
	return x.fake.Begin(x.peer.lagging.Load())
}

func (x *exchange) Commit(fault plan.Fault, record func(history.Effect) int) {
	x.peer.mu.Lock()
	defer x.peer.mu.Unlock()
	var effects []history.Effect
	switch fault {
	case plan.Decline:
		x.fake.Decline()
	case plan.DeclineLater:
		x.fake.DeclineLater()
	case RefuseFirstEntry, RefuseLastEntry:
		effects = x.fake.CommitAllBut(fault == RefuseLastEntry)
	case plan.Error:
		effects = x.fake.CommitAndFail()
	default:
		effects = x.fake.Commit()
	}
	var numbers []int
	for _, effect := range effects {
		numbers = append(numbers, record(effect))
	}
	x.peer.keepEvents(x.fake.Events(), numbers)
}

// keepEvents queues the events of a commit, given the numbers of its effects.
func (p *Peer) keepEvents(events []fake.Event, numbers []int) {
	for _, e := range events {
		if e.Effect == fake.NoEffect {
			p.events = append(p.events, eventOf(e, 0))
			continue
		}
		if numbers[e.Effect] == 0 {
			continue
		}
		event := eventOf(e, numbers[e.Effect])
		if e.HasEnvelope() {
			event.Rewrapped = new(eventOf(e.Rewrapped(), event.Effect))
		}
		p.events = append(p.events, event)
	}
}

func eventOf(e fake.Event, effect int) peer.Event {
	return peer.Event{ID: e.ID, Type: e.Type, Effect: effect, Sign: e.Sign}
}
