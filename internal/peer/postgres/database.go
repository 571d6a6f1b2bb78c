package postgres

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/retrydrill/retrydrill/internal/clock"
	"github.com/retrydrill/retrydrill/internal/config"
	"github.com/retrydrill/retrydrill/internal/peer"
	"github.com/retrydrill/retrydrill/internal/peer/postgres/pgserver"
	"github.com/retrydrill/retrydrill/internal/wire"
)

// trialDatabase is the relay together with the database behind it.
type trialDatabase struct {
	*Peer
	server   *pgserver.Server
	database *pgserver.Database
	// direct is the way past the gates.
	direct *wire.Relay
	// reader is nil until Rows needs it.
	reader *pgserver.Reader
}

var _ interface {
	peer.Store
	peer.Database
	peer.Durable
	peer.Direct
	peer.Clocked
} = (*trialDatabase)(nil)

// Listen leads a worker past the gates if its statements cannot be read.
func (d *trialDatabase) Listen(worker string, gates peer.Gates) (map[string]string, error) {
	if d.server.NeedsTLS {
		return d.Direct(), nil
	}
	return d.Peer.Listen(worker, gates)
}

func (d *trialDatabase) Direct() map[string]string {
	return config.DatabaseVariables(d.database.URLAt(d.direct.Addr()))
}

func (d *trialDatabase) Cut(cut bool) {
	d.direct.Cut(cut)
	d.Peer.Cut(cut)
}

// CutConnections counts the direct way only if workers take it, since the harness's own questions do.
func (d *trialDatabase) CutConnections() int {
	if d.server.NeedsTLS {
		return d.database.CutConnections()
	}
	return d.Peer.CutConnections()
}

func (d *trialDatabase) OpenClock(ctx context.Context) (clock.Clock, error) {
	return d.database.OpenClock(ctx)
}

func (*trialDatabase) Placeholder(n int) string { return fmt.Sprint("$", n) }

func (d *trialDatabase) Row(ctx context.Context, sql string, args []string) (map[string]json.RawMessage, error) {
	return d.database.Read(ctx, sql, args)
}

func (d *trialDatabase) Rows(ctx context.Context, sql string, args []string, most int) ([]string, error) {
	if d.reader == nil {
		d.reader = d.database.NewReader()
	}
	return d.reader.Rows(ctx, sql, args, most)
}

func (d *trialDatabase) KeepAsTemplate(ctx context.Context) error {
	return d.server.CopyFromNowOn(ctx, d.database)
}

func (d *trialDatabase) Close() {
	if d.reader != nil {
		d.reader.Close()
		d.reader = nil
	}
	d.Peer.Close()
	if d.direct != d.database.Relay {
		d.direct.Close()
	}
}

func (d *trialDatabase) Drop() error { return d.database.Drop() }
