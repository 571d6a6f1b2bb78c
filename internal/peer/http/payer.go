package http

import (
	"github.com/retrydrill/retrydrill/internal/history"
)

// Offer implements peer.Payable.
func (p *Peer) Offer(text string) string {
	for _, d := range p.destinations {
		if id := d.Offer(text); id != "" {
			return id
		}
	}
	return ""
}

// Invitations implements peer.Payable.
func (p *Peer) Invitations(text string) (all []string) {
	for _, d := range p.destinations {
		all = append(all, d.Invitations(text)...)
	}
	return all
}

// Pay implements peer.Payable.
func (p *Peer) Pay(id string, record func(history.Request, []history.Effect) []int) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, d := range p.destinations {
		if paid, ok := d.Pay(id); ok {
			request := history.Request{Destination: d.contract.Name(), Call: paid.Call, Outcome: history.Committed}
			p.keepEvents(paid.Events, record(request, paid.Effects))
			return true
		}
	}
	return false
}
