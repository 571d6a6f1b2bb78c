package pgserver

import (
	"context"
	"sync/atomic"

	"github.com/jackc/pgx/v5"
)

// resting keeps one of the harness's own connections between uses, since opening one costs the server far more than a query.
type resting struct{ conn atomic.Pointer[pgx.Conn] }

// take connects unless the connection that rests is still open.
func (r *resting) take(ctx context.Context, connect func(context.Context) (*pgx.Conn, error)) (*pgx.Conn, error) {
	if conn := r.conn.Swap(nil); conn != nil {
		if conn.Ping(ctx) == nil {
			return conn, nil
		}
		_ = conn.Close(ctx) // it is broken already
	}
	return connect(ctx)
}

// put takes a connection with the error of its use.
func (r *resting) put(conn *pgx.Conn, err error) {
	if err != nil || conn.PgConn().TxStatus() != 'I' || !r.conn.CompareAndSwap(nil, conn) {
		_ = conn.Close(context.Background()) // nothing is left to be done on it
	}
}

func (r *resting) close() {
	if conn := r.conn.Swap(nil); conn != nil {
		_ = conn.Close(context.Background()) // nothing is left to be done on it
	}
}
