package wire

import (
	"net"
	"time"
)

// Relay stands between a target and a server of its own, such as its database.
type Relay struct{ *listener }

// NewRelay forwards connections on loopback to an address.
func NewRelay(network, address string) (*Relay, error) {
	return NewRelayTo(func() (net.Conn, error) { return net.DialTimeout(network, address, 10*time.Second) })
}

// NewRelayTo forwards each connection on loopback to one that a function opens.
func NewRelayTo(dial func() (net.Conn, error)) (*Relay, error) {
	return Serve(func(client *net.TCPConn) {
		if upstream, err := dial(); err == nil {
			_ = link(client, upstream, &cutter{socket: client}) // the client sees the failure as a closed connection
		}
	})
}

// Serve hands each connection on loopback to a function, and closes it when that returns.
func Serve(serve func(*net.TCPConn)) (*Relay, error) {
	l, err := listen(serve)
	return &Relay{l}, err
}

// Cut resets every connection and turns new ones away, or stops doing so.
func (r *Relay) Cut(cut bool) { r.refuse(cut) }

// CutConnections counts the connections that Cut has reset or turned away so far.
func (r *Relay) CutConnections() int {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.refused
}

// Relays are the ways to one server, which are cut and restored together. They belong to one goroutine.
type Relays struct {
	all []*Relay
	cut bool
}

// Add serves a further way, and returns its address.
func (r *Relays) Add(serve func(*net.TCPConn)) (string, error) {
	relay, err := Serve(serve)
	if err != nil {
		return "", err
	}
	relay.Cut(r.cut)
	r.all = append(r.all, relay)
	return relay.Addr(), nil
}

// Cut cuts or restores them all, and those that are added later.
func (r *Relays) Cut(cut bool) {
	r.cut = cut
	for _, relay := range r.all {
		relay.Cut(cut)
	}
}

// CutConnections counts the connections that Cut has reset or turned away so far.
func (r *Relays) CutConnections() (n int) {
	for _, relay := range r.all {
		n += relay.CutConnections()
	}
	return n
}

// Close ends every connection, and waits for its goroutines.
func (r *Relays) Close() {
	for _, relay := range r.all {
		relay.Close()
	}
	r.all = nil
}
