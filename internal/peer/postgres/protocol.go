package postgres

import (
	"context"
	"errors"
	"net"

	"github.com/retrydrill/retrydrill/internal/config"
	"github.com/retrydrill/retrydrill/internal/peer"
	"github.com/retrydrill/retrydrill/internal/peer/postgres/pgserver"
	"github.com/retrydrill/retrydrill/internal/wire"
)

// Protocol is target.postgres.
type Protocol struct{}

// Declaration implements peer.Protocol.
func (Protocol) Declaration() config.Protocol {
	return config.Protocol{
		Key: "postgres", Place: config.UnderTarget, Title: "PostgreSQL", Store: true, Database: true, Ports: map[int]string{5432: config.DatabaseURL},
		Summary: "Give each trial a fresh database, in DRILL_DATABASE_URL.",
	}
}

// Open implements peer.Protocol.
func (Protocol) Open(ctx context.Context, run peer.Run) (peer.Server, error) {
	s, err := pgserver.Open(ctx, run.Janitor)
	if err != nil {
		return nil, err
	}
	return server{s, run.Authority}, nil
}

type server struct {
	*pgserver.Server
	authority *wire.Authority
}

var _ interface {
	peer.Secretive
	peer.Opaque
} = server{}

func (s server) Unreadable() string {
	if s.NeedsTLS {
		return "The PostgreSQL server is reached only by TLS, so its statements are passed on unread. Use one that takes sslmode=disable."
	}
	return ""
}

func (s server) NewPeer(ctx context.Context, _ peer.Trial) (peer.Peer, error) {
	database, err := s.Create(ctx)
	if err != nil {
		return nil, err
	}
	d := &trialDatabase{Peer: New(database, s.authority), server: s.Server, database: database, direct: database.Relay}
	if !s.NeedsTLS {
		if d.direct, err = wire.Serve(func(client *net.TCPConn) { d.serve("", nil, client) }); err != nil {
			return nil, errors.Join(err, database.Drop())
		}
	}
	return d, nil
}
