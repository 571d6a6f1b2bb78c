package pgserver

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/retrydrill/retrydrill/internal/peer"
)

const lockNotAvailable = "55P03"

// Reader lists rows, read-only and past every relay. It keeps its connection, so that a listing is quick,
// and it never waits for a lock. Use it from one goroutine.
type Reader struct {
	config *pgconn.Config
	conn   *pgconn.PgConn
}

// NewReader returns a Reader that has yet to connect. The caller must Close it.
func (d *Database) NewReader() *Reader {
	config := d.server.config.Config.Copy()
	d.configure(config)
	config.RuntimeParams["default_transaction_read_only"] = "on"
	// A serializable reader could make a worker's transaction fail.
	config.RuntimeParams["default_transaction_isolation"] = "read committed"
	config.RuntimeParams["lock_timeout"] = "10ms"
	return &Reader{config: config}
}

// Rows runs a query, and returns at most so many of its rows. Each is a JSON object with the columns in their order.
func (r *Reader) Rows(ctx context.Context, sql string, args []string, most int) (rows []string, err error) {
	if r.conn == nil || r.conn.IsClosed() {
		if r.conn, err = pgconn.ConnectConfig(ctx, r.config); err != nil {
			return nil, err
		}
	}
	var values [][]byte
	for _, arg := range args {
		values = append(values, []byte(arg))
	}
	result := r.conn.ExecParams(ctx, sql, values, nil, nil, nil)
	for len(rows) < most && result.NextRow() {
		rows = append(rows, object(result.FieldDescriptions(), result.Values()))
	}
	_, err = result.Close()
	if refusal, ok := errors.AsType[*pgconn.PgError](err); ok && refusal.Code == lockNotAvailable {
		return nil, peer.ErrLocked
	}
	return rows, err
}

func object(columns []pgconn.FieldDescription, values [][]byte) string {
	text := []byte("{")
	for i, column := range columns {
		if i > 0 {
			text = append(text, ',')
		}
		name, _ := json.Marshal(column.Name) // a string always encodes
		text = fmt.Appendf(text, "%s:%s", name, asJSON(column.DataTypeOID, values[i]))
	}
	return string(text) + "}"
}

// Close ends the connection.
func (r *Reader) Close() {
	if r.conn != nil {
		ctx, cancel := context.WithTimeout(context.Background(), timeout)
		defer cancel()
		_ = r.conn.Close(ctx) // dropping the database ends it in any case
	}
}
