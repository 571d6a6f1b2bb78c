package service

import (
	"context"
	"io"
	"net/http"
	"slices"

	"github.com/retrydrill/retrydrill/internal/config"
	"github.com/retrydrill/retrydrill/internal/history"
	"github.com/retrydrill/retrydrill/internal/peer"
	httppeer "github.com/retrydrill/retrydrill/internal/peer/http"
	"github.com/retrydrill/retrydrill/internal/wire"
)

// maxBody bounds a request and a response, since each is held whole at the gates.
const maxBody = 16 << 20

// Peer stands before all of a trial's real HTTP services.
type Peer struct {
	httppeer.Fronts
	trial     peer.Trial
	authority *wire.Authority
	// kind is that of every write. It is empty if the config has several, as nothing tells which write makes which.
	kind    string
	servers []server
	// ctx bounds the forwarded requests. Their senders' contexts must not: a late request outlives its connection.
	ctx    context.Context
	cancel context.CancelFunc
}

var _ interface {
	peer.Peer
	peer.Front
	peer.Remote
} = (*Peer)(nil)

// Front implements peer.Front.
func (p *Peer) Front(service config.Service, address string) {
	if speaksHTTP(service) {
		p.servers = append(p.servers, server{service, address})
	}
}

// Listen opens a listener for each service.
func (p *Peer) Listen(worker string, gates peer.Gates) (map[string]string, error) {
	env := map[string]string{}
	for _, to := range p.servers {
		front, err := wire.NewFront(wire.Site{Handler: p.handler(to, worker, gates), Tunnel: func(string) bool { return false }, Authority: p.authority})
		if err != nil {
			return nil, err
		}
		if err := p.Add(front); err != nil {
			return nil, err
		}
		env[to.Variable()] = front.Addr()
	}
	return env, nil
}

func (p *Peer) handler(to server, worker string, gates peer.Gates) http.HandlerFunc {
	return func(w http.ResponseWriter, request *http.Request) {
		body, err := io.ReadAll(http.MaxBytesReader(w, request.Body, maxBody))
		if err != nil {
			http.Error(w, "retrydrill passes on only a whole body of at most 16 MiB.", http.StatusRequestEntityTooLarge)
			return
		}
		operations := history.Ask(p.trial.Record, func(h *history.History) []history.Operation { return slices.Clone(h.Operations) })
		x := &exchange{
			peer: p, server: to, call: readCall(request, body, operations),
			Responder: httppeer.Responder{Writer: w, Request: request, Delay: p.trial.Delay},
		}
		if x.call.Class == history.Write {
			x.call.Kind = p.kind
		}
		if !peer.Serve(gates, worker, x) {
			http.Error(w, "The trial is over.", http.StatusServiceUnavailable)
		}
	}
}

// Close implements peer.Peer.
func (p *Peer) Close() {
	p.cancel()
	p.Fronts.Close()
}
