package smtp

import (
	"sync"

	"github.com/retrydrill/retrydrill/internal/history"
	"github.com/retrydrill/retrydrill/internal/peer"
	"github.com/retrydrill/retrydrill/internal/process"
	"github.com/retrydrill/retrydrill/internal/wire"
)

var sharedPortVariables = map[security]string{
	startTLS: "DRILL_SMTP_SHARED_PORT", implicitTLS: "DRILL_SMTP_SHARED_TLS_PORT", noTLS: "DRILL_SMTP_SHARED_PLAIN_PORT",
}

// sender is a worker, with the gates of one of its roles.
type sender struct {
	worker string
	gates  peer.Gates
}

// senders finds each sender by an entry that only its environment has.
type senders struct{ byEntry sync.Map }

func (s *senders) add(entry string, own sender) { s.byEntry.Store(entry, own) }

func (s *senders) trace(stream *wire.Stream) (sender, bool) {
	for environment := range process.ClientEnvironments(stream.Socket()) {
		for _, entry := range environment {
			if found, ok := s.byEntry.Load(entry); ok {
				return found.(sender), true
			}
		}
	}
	return sender{}, false
}

// listenShared opens the ports that all workers and services are told of. Each session is served as if it had come to
// its sender's own port. One that cannot be traced to a worker goes through the given gates, as setup's.
func (p *Peer) listenShared(untraced peer.Gates) (err error) {
	p.shared, err = p.listen(sharedPortVariables, func(stream *wire.Stream) sender {
		if own, found := p.senders.trace(stream); found {
			return own
		}
		return sender{history.SetupWorker, untraced}
	})
	return err
}

// Direct implements peer.Direct, which is how services learn of the shared ports. Mail has no way past the gates.
func (p *Peer) Direct() map[string]string { return p.shared }
