package http

import (
	"net"
	"net/http"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/retrydrill/retrydrill/internal/peer"
	"github.com/retrydrill/retrydrill/internal/wire"
)

// router finds the destination of each of one worker's requests.
type router struct {
	peer   *Peer
	worker string
	gates  peer.Gates
	// addresses maps each of the worker's listeners to its *destination.
	addresses sync.Map
}

// site returns what stands behind the worker's listener for a destination.
func (r *router) site(own *destination) wire.Site {
	return wire.Site{Handler: r.handler(own), Tunnel: r.tunnels, Authority: r.peer.options.Authority}
}

func (r *router) handler(own *destination) http.HandlerFunc {
	return func(w http.ResponseWriter, request *http.Request) {
		if guest := r.guest(hostOf(request)); guest != nil {
			guest.Handler(r.worker, r.gates).ServeHTTP(w, request)
			return
		}
		d := r.addressed(own, request)
		if d == nil {
			r.gates.Blocked(r.worker, hostOf(request))
			http.Error(w, "Blocked by retrydrill: only the fake destinations can be reached.", http.StatusForbidden)
			return
		}
		d = r.serving(d, request)
		x := &exchange{
			peer: r.peer, destination: d, fake: d.Receive(request),
			Responder: Responder{Writer: w, Request: request, Delay: r.peer.options.Delay},
		}
		if !peer.Serve(r.gates, r.worker, x) {
			http.Error(w, "The trial is over.", http.StatusServiceUnavailable)
		}
	}
}

// addressed returns the destination that a request is for: the listener's own, unless it came as to a proxy.
func (r *router) addressed(own *destination, request *http.Request) *destination {
	if d, ok := r.addresses.Load(request.Host); ok {
		return d.(*destination)
	}
	provider := r.provider(hostOf(request))
	if provider == nil && !request.URL.IsAbs() {
		return own
	}
	return provider
}

// serving returns the destination that has a request's route, among those that stand in for one host, as Stripe's two APIs do.
func (r *router) serving(addressed *destination, request *http.Request) *destination {
	for _, d := range append([]*destination{addressed}, r.peer.destinations...) {
		sharesHost := slices.ContainsFunc(d.contract.Hosts(), func(host string) bool { return slices.Contains(addressed.contract.Hosts(), host) })
		if sharesHost && d.contract.Serves(request.Method, request.URL.EscapedPath()) {
			return d
		}
	}
	return addressed
}

func (r *router) tunnels(host string) bool {
	if !r.peer.Fakes(host) {
		r.gates.Blocked(r.worker, host)
		return false
	}
	return true
}

// Fakes reports whether a destination or a guest stands in for a host.
func (p *Peer) Fakes(host string) bool {
	r := router{peer: p}
	return r.provider(host) != nil || r.guest(host) != nil
}

// provider returns the destination that stands in for a host, or nil.
func (r *router) provider(host string) *destination {
	for _, d := range r.peer.destinations {
		if matches(d.contract.Hosts(), host) {
			return d
		}
	}
	return nil
}

// guest returns the guest that stands in for a host, or nil. A destination comes first.
func (r *router) guest(host string) peer.Guest {
	for _, guest := range r.peer.options.Guests {
		if matches(guest.Hosts(), host) && r.provider(host) == nil {
			return guest
		}
	}
	return nil
}

func matches(patterns []string, host string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		match, _ := path.Match(strings.ToLower(pattern), strings.ToLower(host))
		return match
	})
}

func hostOf(request *http.Request) string {
	if host, _, err := net.SplitHostPort(request.Host); err == nil {
		return host
	}
	return request.Host
}
