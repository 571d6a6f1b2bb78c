package mysql

import (
	"context"
	"errors"
	"fmt"
	"sync/atomic"
	"time"

	"github.com/go-mysql-org/go-mysql/mysql"

	"github.com/retrydrill/retrydrill/internal/clock"
	"github.com/retrydrill/retrydrill/internal/history"
)

// sessionClock is the time in one database. SET timestamp stops a session's clock at the time that it is given,
// so the relay sends it again before each statement.
type sessionClock struct {
	ahead atomic.Int64
	// sysdate is set once a statement has called SYSDATE(), which ignores SET timestamp.
	sysdate atomic.Bool
}

func (d *database) OpenClock(ctx context.Context) (clock.Clock, error) {
	err := d.server.exec(ctx, setTimestamp(clock.Probe))
	if refusal, refused := errors.AsType[*mysql.MyError](err); refused {
		return clock.Unmoved{Name: "MySQL", Why: "the server refused SET timestamp: " + refusal.Message}, nil
	}
	if err != nil {
		return nil, fmt.Errorf("preparing the database's clock: %w", err)
	}
	return &d.clock, nil
}

func (c *sessionClock) Set(_ context.Context, ahead time.Duration) error {
	c.ahead.Store(int64(ahead))
	return nil
}

func (c *sessionClock) Report() []history.Clock {
	report := history.Clock{Name: "MySQL"}
	if c.sysdate.Load() {
		report.Unmoved = "a statement calls SYSDATE(); write NOW()"
	}
	return []history.Clock{report}
}

// setting returns the SQL that gives a session the trial's time, or nothing if that is the real time.
func (c *sessionClock) setting() string {
	if ahead := c.ahead.Load(); ahead != 0 {
		return setTimestamp(time.Duration(ahead))
	}
	return ""
}

func setTimestamp(ahead time.Duration) string {
	now := time.Now().Add(ahead)
	return fmt.Sprintf("SET timestamp = %d.%06d", now.Unix(), now.Nanosecond()/1000)
}
