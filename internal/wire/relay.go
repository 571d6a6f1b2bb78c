package wire

import (
	"net"
	"time"
)

// Relay stands between a target and a server of its own, such as its database.
type Relay struct{ *listener }

// NewRelay forwards connections on loopback to an address.
func NewRelay(network, address string) (*Relay, error) {
	return Serve(func(client *net.TCPConn) {
		if upstream, err := net.DialTimeout(network, address, 10*time.Second); err == nil {
			_ = link(client, upstream, &cutter{socket: client}) // the client sees the failure as a closed connection
		}
	})
}

// Serve hands each connection on loopback to a function, and closes it when that returns.
func Serve(serve func(*net.TCPConn)) (*Relay, error) {
	l, err := listen(serve)
	return &Relay{l}, err
}

// Cut resets every connection, and turns new ones away until Restore.
func (r *Relay) Cut() { r.refuse(true) }

// Restore ends a Cut.
func (r *Relay) Restore() { r.refuse(false) }
