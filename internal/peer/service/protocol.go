// Package service is the peer that puts the user's own HTTP servers behind the gates.
// It sees requests and responses, but no effects: the config's effects count what a server made.
package service

import (
	"context"
	"fmt"
	"slices"

	"github.com/retrydrill/retrydrill/internal/config"
	"github.com/retrydrill/retrydrill/internal/history"
	"github.com/retrydrill/retrydrill/internal/peer"
)

// Protocol is protocol: http, or url, on one of target.services.
type Protocol struct{}

var _ peer.Diagnoser = Protocol{}

// Declaration implements peer.Protocol.
func (Protocol) Declaration() config.Protocol {
	return config.Protocol{
		Key: "service", Title: "a real HTTP service", Fronts: contracts,
		Wanted: func(c *config.Config) bool { return slices.ContainsFunc(c.Target.Services, speaksHTTP) },
	}
}

func speaksHTTP(s config.Service) bool { return s.Protocol == config.HTTP }

func contracts(c *config.Config) (all []history.Contract) {
	for _, s := range c.Target.Services {
		if speaksHTTP(s) {
			all = append(all, history.Contract{Name: s.Name, Real: true})
		}
	}
	return all
}

// Open implements peer.Protocol.
func (Protocol) Open(_ context.Context, run peer.Run) (peer.Server, error) { return factory{run}, nil }

// factory makes a peer for each trial.
type factory struct{ run peer.Run }

func (f factory) NewPeer(ctx context.Context, trial peer.Trial) (peer.Peer, error) {
	p := &Peer{trial: trial, authority: f.run.Authority}
	p.ctx, p.cancel = context.WithCancel(ctx)
	if kinds := f.run.Config.Effects.Kinds(); len(kinds) == 1 {
		p.kind = kinds[0]
	}
	return p, nil
}

func (factory) Close() {}

// Unused implements peer.Diagnoser. A client that goes straight to its server would get no faults, and pass.
func (Protocol) Unused(h *history.History) error {
	for _, c := range h.Setting.Contracts {
		if c.Real && !slices.ContainsFunc(h.Requests, func(r history.Request) bool { return r.Destination == c.Name }) {
			return fmt.Errorf("the target sent no request to the service %s through retrydrill, so none could get a fault; deliver ended with %s\n"+
				"Unless its log shows another reason, point its client there, like env: {API_BASE: \"http://${%s}\"}",
				c.Name, h.LastReply(1).How, config.Service{Name: c.Name}.Variable())
		}
	}
	return nil
}

// Hints implements peer.Diagnoser.
func (Protocol) Hints(h *history.History) (hints []string) {
	for _, r := range slices.Backward(h.Requests) {
		if h.Setting.Contract(r.Destination).Real && r.Class == history.Write && r.Response.Status >= 400 {
			return []string{fmt.Sprintf("%s to the service %s ended with %d.", r.Route, r.Destination, r.Response.Status)}
		}
	}
	return nil
}

// Unrouted implements peer.Diagnoser. Every route is passed on.
func (Protocol) Unrouted(*history.History, history.Request) string { return "" }
