package pgserver

import (
	"context"
	"errors"
	"fmt"

	"github.com/jackc/pgx/v5/pgconn"
)

const objectInUse = "55006"

// CopyFromNowOn makes every later database a copy of this one, which the Server then owns and drops when it is closed.
// It must not run beside Create.
func (s *Server) CopyFromNowOn(ctx context.Context, d *Database) error {
	s.template = d
	d.Cut(true)
	d.disconnect()
	// One connection, even of a tool that only lists databases, would keep the server from copying it.
	if err := s.exec(ctx, "ALTER DATABASE "+d.name+" ALLOW_CONNECTIONS false"); err != nil {
		return fmt.Errorf("closing the migrated database to connections: %w", err)
	}
	return nil
}

// templateName names the database that a new one is a copy of.
func (s *Server) templateName() string {
	if s.template == nil {
		return "template0"
	}
	return s.template.name
}

// explainCopy adds to an error of CREATE DATABASE what to do about a template that is in use.
func (s *Server) explainCopy(err error) error {
	if refusal, ok := errors.AsType[*pgconn.PgError](err); ok && refusal.Code == objectInUse && s.template != nil {
		return fmt.Errorf("%w\nA connection to the database that migrate made is still open, so it cannot be copied. "+
			"Make migrate end only when its statements have, and connect only through DRILL_DATABASE_URL", err)
	}
	return err
}
