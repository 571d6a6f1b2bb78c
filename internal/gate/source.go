package gate

import (
	"net"

	"github.com/retrydrill/retrydrill/internal/history"
	"github.com/retrydrill/retrydrill/internal/source"
)

// ReadSources tells the gates where workers note the lines that send their requests. Until then, no request has a source.
func (g *Gates) ReadSources(notes *source.Notes) { g.sources.Store(notes) }

// SourceOf implements peer.Gates.
func (g *Gates) SourceOf(socket *net.TCPConn) history.Source {
	notes := g.sources.Load()
	if notes == nil {
		return history.Source{}
	}
	return notes.Take(source.ConnectionOf(socket))
}
