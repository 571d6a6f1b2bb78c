// Package mysql is the target's own MySQL or MariaDB database as a peer: a relay that sees where statements and commits begin and end.
package mysql

import (
	"context"

	"github.com/retrydrill/retrydrill/internal/config"
	"github.com/retrydrill/retrydrill/internal/peer"
)

// Protocol is target.mysql.
type Protocol struct{}

// Declaration implements peer.Protocol.
func (Protocol) Declaration() config.Protocol {
	return config.Protocol{
		Key: "mysql", Place: config.UnderTarget, Title: "MySQL", Store: true, Database: true, Ports: map[int]string{3306: config.DatabaseURL},
		Summary: "Give each trial a fresh MySQL or MariaDB database, in DRILL_DATABASE_URL.",
	}
}

// Open implements peer.Protocol.
func (Protocol) Open(ctx context.Context, run peer.Run) (peer.Server, error) {
	s, err := openServer(ctx, run.Janitor)
	if err != nil {
		return nil, err
	}
	return s, nil
}
