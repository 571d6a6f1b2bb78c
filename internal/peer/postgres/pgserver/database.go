package pgserver

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"net"
	"net/url"
	"strings"
	"sync/atomic"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgtype"

	"github.com/retrydrill/retrydrill/internal/wire"
)

// Database is one trial's database. Only a Database can be dropped, and only Create makes one.
type Database struct {
	*wire.Relay
	server *Server
	name   string
	// clock is nil until OpenClock.
	clock  atomic.Pointer[Clock]
	spare  spares
	rested resting
}

// Create makes a database with a new name. It is empty, unless CopyFromNowOn has been called.
func (s *Server) Create(ctx context.Context) (*Database, error) {
	d := &Database{server: s, name: "retrydrill_" + strings.ToLower(rand.Text())}
	relay, err := wire.NewRelayTo(func() (net.Conn, error) { return d.Dial(context.Background()) })
	if err != nil {
		return nil, err
	}
	d.Relay = relay
	// The server would finish a creation that we cancelled, and nobody would drop that database.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), timeout)
	defer cancel()
	if err := s.exec(ctx, "CREATE DATABASE "+d.name+" TEMPLATE "+s.templateName()); err != nil {
		relay.Close()
		return nil, fmt.Errorf("creating the trial's database: %w", s.explainCopy(err))
	}
	return d, nil
}

// URLAt leads to the database through an address.
func (d *Database) URLAt(address string) *url.URL {
	query := d.server.url.Query()
	for _, key := range []string{"host", "hostaddr", "port", "dbname", "user", "password"} {
		query.Del(key)
	}
	if d.avoidsTLS() {
		query.Set("sslmode", "disable")
	}
	user := url.User(d.server.config.User)
	if password := d.server.config.Password; password != "" {
		user = url.UserPassword(d.server.config.User, password)
	}
	return &url.URL{Scheme: "postgresql", User: user, Host: address, Path: "/" + d.name, RawQuery: query.Encode()}
}

// Dial opens a connection to the server on which nothing has been said.
func (d *Database) Dial(ctx context.Context) (net.Conn, error) {
	network, address := pgconn.NetworkAddress(d.server.config.Host, d.server.config.Port)
	return d.withClock((&net.Dialer{Timeout: d.server.config.ConnectTimeout}).DialContext(ctx, network, address))
}

// Connect opens a read-only session, past the relay.
func (d *Database) Connect(ctx context.Context) (*pgx.Conn, error) {
	config := d.server.config.Copy()
	d.configure(&config.Config)
	config.RuntimeParams["default_transaction_read_only"] = "on"
	return pgx.ConnectConfig(ctx, config)
}

// Row is the first row of a result, as a JSON value for each column.
type Row map[string]json.RawMessage

// Read runs a query read-only, past the relay, and returns its first row or nil.
func (d *Database) Read(ctx context.Context, sql string, args []string) (_ Row, err error) {
	conn, err := d.rested.take(ctx, d.Connect)
	if err != nil {
		return nil, err
	}
	defer func() { d.rested.put(conn, err) }()
	var values [][]byte
	for _, arg := range args {
		values = append(values, []byte(arg))
	}
	// Parameters go as text without a type, so that the server reads each as its column's.
	rows := conn.PgConn().ExecParams(ctx, sql, values, nil, nil, nil)
	var row Row
	if rows.NextRow() {
		row = Row{}
		for i, column := range rows.FieldDescriptions() {
			row[column.Name] = asJSON(column.DataTypeOID, rows.Values()[i])
		}
	}
	_, err = rows.Close()
	return row, err
}

func asJSON(kind uint32, text []byte) json.RawMessage {
	switch {
	case text == nil:
		return json.RawMessage("null")
	case kind == pgtype.BoolOID:
		return fmt.Append(nil, string(text) == "t")
	case kind == pgtype.JSONOID || kind == pgtype.JSONBOID || kind == pgtype.Int2OID || kind == pgtype.Int4OID || kind == pgtype.Int8OID:
		return json.RawMessage(string(text))
	}
	quoted, _ := json.Marshal(string(text)) // a string always encodes
	return quoted
}

// disconnect ends the harness's own connections.
func (d *Database) disconnect() {
	d.clock.Load().close()
	d.spare.close()
	d.rested.close()
}

// Drop closes the relay and drops the database.
func (d *Database) Drop() error {
	d.Close()
	d.disconnect()
	ctx, cancel := context.WithTimeout(context.Background(), timeout)
	defer cancel()
	if err := d.server.exec(ctx, "DROP DATABASE "+d.name+" WITH (FORCE)"); err != nil {
		return fmt.Errorf("dropping the database %s: %w", d.name, err)
	}
	return nil
}
