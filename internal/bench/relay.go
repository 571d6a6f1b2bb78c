package main

import (
	"fmt"
	"os"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"github.com/retrydrill/retrydrill/internal/gate"
	"github.com/retrydrill/retrydrill/internal/history"
	relay "github.com/retrydrill/retrydrill/internal/peer/postgres"
	"github.com/retrydrill/retrydrill/internal/peer/postgres/pgserver"
	"github.com/retrydrill/retrydrill/internal/redact"
	"github.com/retrydrill/retrydrill/internal/wire"
)

// database measures the relay, and the scenarios that use it.
func (b *bench) database() error {
	if os.Getenv(pgserver.URLVariable) == "" {
		fmt.Printf("\nThe database is not measured: set %s (run ci/postgres).\n", pgserver.URLVariable)
		return nil
	}
	if err := b.againstDirect(); err != nil {
		return err
	}
	config, err := built("examples/reference/postgres.yaml")
	if err != nil {
		return err
	}
	times, err := inTurns(b.harness(config, "--scenario", "store-race", "--scenario", "store-crash", "--scenario", "store-failure"))
	if err == nil {
		fmt.Printf("\nOn the reference integration, store-race, store-crash and store-failure take %.1f s.\n", times[0].Seconds())
	}
	return err
}

// againstDirect compares a statement through the relay and its gates with the same on a direct connection.
func (b *bench) againstDirect() error {
	server, err := pgserver.Open(b.ctx, nil)
	if err != nil {
		return err
	}
	defer server.Close()
	database, err := server.Create(b.ctx)
	if err != nil {
		return err
	}
	defer func() { _ = database.Drop() }()
	authority, err := wire.NewAuthority()
	if err != nil {
		return err
	}
	direct, err := pgx.ParseConfig(os.Getenv(pgserver.URLVariable))
	if err != nil {
		return err
	}
	_, address := pgconn.NetworkAddress(direct.Host, direct.Port)

	const statements = 2000
	fmt.Println("\n| Statement | Through the relay | Direct | Ratio |\n|---|---|---|---|")
	for _, c := range []struct {
		name, sql string
		mode      pgx.QueryExecMode
	}{
		{"prepared `SELECT`", "SELECT n FROM job WHERE id = $1", pgx.QueryExecModeCacheStatement},
		{"prepared `UPDATE`", "UPDATE job SET n = n + 1 WHERE id = $1", pgx.QueryExecModeCacheStatement},
		{"`UPDATE` as text", "UPDATE job SET n = n + 1 WHERE id = $1", pgx.QueryExecModeSimpleProtocol},
	} {
		times, err := inTurns(func() error {
			record := history.NewRecorder(history.Setting{}, func() time.Duration { return 0 })
			peer := relay.New(database, authority)
			defer peer.Close()
			env, err := peer.Listen("a", gate.New(b.ctx, record, redact.New("a secret"), 1, gate.Statements{}))
			if err != nil {
				return err
			}
			return b.repeatStatement(env["DRILL_DATABASE_URL"], c.sql, c.mode, statements)
		}, func() error { return b.repeatStatement(database.URLAt(address).String(), c.sql, c.mode, statements) })
		if err != nil {
			return err
		}
		each := func(d time.Duration) float64 { return d.Seconds() * 1000 / statements }
		fmt.Printf("| %s | %.3f ms | %.3f ms | %.2f |\n", c.name, each(times[0]), each(times[1]), each(times[0])/each(times[1]))
	}
	return nil
}

func (b *bench) repeatStatement(url, sql string, mode pgx.QueryExecMode, times int) error {
	conn, err := pgx.Connect(b.ctx, url)
	if err != nil {
		return err
	}
	defer conn.Close(b.ctx)
	_, err = conn.Exec(b.ctx, "CREATE TEMPORARY TABLE job (id text PRIMARY KEY, n int); INSERT INTO job VALUES ('one', 0)")
	for i := 0; i < times && err == nil; i++ {
		_, err = conn.Exec(b.ctx, sql, mode, "one")
	}
	return err
}
