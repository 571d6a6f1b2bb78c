// Package smtp is the peer that stands in for a mail server. It forwards nothing.
package smtp

import (
	"cmp"
	"context"
	"crypto/sha256"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"log"
	"net"
	"strconv"
	"sync"
	"sync/atomic"
	"time"

	"github.com/emersion/go-smtp"

	"github.com/retrydrill/retrydrill/internal/peer"
	"github.com/retrydrill/retrydrill/internal/plan"
	"github.com/retrydrill/retrydrill/internal/wire"
)

const (
	host          = "127.0.0.1"
	maxSize       = 10 << 20
	maxRecipients = 1000
)

// Options tie the peer to its trial.
type Options struct {
	Authority *wire.Authority
	// Seed decides the queue ids.
	Seed uint64
	// Delay is the longest that a toxic withholds a reply.
	Delay time.Duration
	// Hide is told of each password, in case a worker logs it.
	Hide func(password string)
	// Elapsed is how much time has passed in the trial, with its jumps.
	Elapsed func() time.Duration
}

// Peer is the mail server. Its exported methods belong to the goroutine that drives the trial.
type Peer struct {
	options      Options
	listeners    []*wire.Streams
	disconnected plan.Fault
	running      sync.WaitGroup
	queued       atomic.Int64
	keys         keys
	senders      senders
	// shared has the variables of the shared ports.
	shared map[string]string
}

var _ interface {
	peer.Peer
	peer.Remote
	peer.Direct
} = (*Peer)(nil)

// New returns a server that has taken no mail.
func New(options Options) *Peer { return &Peer{options: options} }

// security is how a port comes by TLS.
type security int

const (
	startTLS security = iota
	// implicitTLS begins with the handshake, as port 465 does.
	implicitTLS
	// noTLS is for a client that takes up STARTTLS unasked, and cannot be made to trust the run's CA.
	noTLS
)

var portVariables = map[security]string{startTLS: "DRILL_SMTP_PORT", implicitTLS: "DRILL_SMTP_TLS_PORT", noTLS: "DRILL_SMTP_PLAIN_PORT"}

// Listen opens a port for each kind of security.
func (p *Peer) Listen(worker string, gates peer.Gates) (map[string]string, error) {
	own := sender{worker, gates}
	env, err := p.listen(portVariables, func(*wire.Stream) sender { return own })
	if err == nil {
		p.senders.add(portVariables[startTLS]+"="+env[portVariables[startTLS]], own)
	}
	return env, err
}

func (p *Peer) listen(variables map[security]string, senderOf func(*wire.Stream) sender) (map[string]string, error) {
	env := map[string]string{"DRILL_SMTP_HOST": host}
	for kind, variable := range variables {
		listener, err := wire.NewStreams()
		if err != nil {
			return nil, err
		}
		p.listeners = append(p.listeners, listener)
		p.serve(listener, kind, func(conn *smtp.Conn) (smtp.Session, error) {
			stream := streamOf(conn)
			return &session{peer: p, sender: senderOf(stream), stream: stream, named: map[string]bool{}}, nil
		})
		if err := p.disconnect(listener); err != nil {
			return nil, err
		}
		env[variable] = strconv.Itoa(listener.Address().Port)
	}
	return env, nil
}

func (p *Peer) serve(listener net.Listener, kind security, backend smtp.BackendFunc) {
	server := smtp.NewServer(backend)
	server.Domain, server.ErrorLog = "retrydrill.test", log.New(io.Discard, "", 0)
	server.MaxMessageBytes, server.MaxRecipients = maxSize, maxRecipients
	server.MaxLineLength = 2 * maxSize // so that only the mail's size refuses it
	server.AllowInsecureAuth, server.EnableSMTPUTF8, server.EnableDSN = true, true, true
	byName := &tls.Config{GetConfigForClient: func(hello *tls.ClientHelloInfo) (*tls.Config, error) {
		return p.options.Authority.ServerConfig(cmp.Or(hello.ServerName, host)), nil
	}}
	switch kind {
	case startTLS:
		server.TLSConfig = byName
	case implicitTLS:
		listener = tls.NewListener(listener, byName)
	}
	p.running.Go(func() {
		_ = server.Serve(listener)                // returns when the listener is shut
		_ = server.Shutdown(context.Background()) // waits for the sessions, whose connections have ended
	})
}

// Close implements peer.Peer.
func (p *Peer) Close() {
	for _, listener := range p.listeners {
		listener.Shut()
	}
	p.listeners = nil
	p.running.Wait()
}

// NewConnections does nothing: SMTP has no way to announce the end of a connection, and to close it is a fault of its own.
func (*Peer) NewConnections() {}

// Disconnect implements peer.Remote.
func (p *Peer) Disconnect(fault plan.Fault) (err error) {
	p.disconnected = fault
	for _, listener := range p.listeners {
		err = errors.Join(err, p.disconnect(listener))
	}
	return err
}

func (p *Peer) disconnect(listener *wire.Streams) error {
	switch p.disconnected {
	case plan.Refused:
		listener.Refuse()
	case plan.ConnectTimeout:
		return listener.Stall()
	}
	return nil
}

// Reconnect implements peer.Remote.
func (p *Peer) Reconnect() (err error) {
	p.disconnected = ""
	for _, listener := range p.listeners {
		err = errors.Join(err, listener.Reopen())
	}
	return err
}

func (p *Peer) newQueueID() string {
	digest := sha256.Sum256(fmt.Append(nil, p.options.Seed, p.queued.Add(1)))
	return fmt.Sprintf("Q%X", digest[:5])
}
