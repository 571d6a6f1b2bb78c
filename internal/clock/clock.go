// Package clock moves the clocks of programs that know nothing of it, and finds those that it cannot move.
//
// Only the time of day moves. Monotonic clocks, and so timeouts and sleeps, keep to real time.
package clock

import (
	"context"
	"fmt"
	"os"
	"time"

	"github.com/retrydrill/retrydrill/internal/history"
)

// Clock is a source of the target's time in one trial.
type Clock interface {
	// Set puts it ahead of real time, by whole seconds. An error ends the trial; a clock that cannot move says so in Report.
	Set(ctx context.Context, ahead time.Duration) error
	// Report tells what was measured. It is called when the workers have ended.
	Report() []history.Clock
}

// Probe is the jump by which a clock is tried out.
const Probe = 48 * time.Hour

// WriteOffset replaces a file by one with a number of seconds. A reader sees the old number or the new, never an empty file.
func WriteOffset(path, prefix string, ahead time.Duration) error {
	err := os.WriteFile(path+".new", fmt.Appendf(nil, "%s%d\n", prefix, int(ahead.Seconds())), 0o644)
	if err == nil {
		err = os.Rename(path+".new", path)
	}
	if err != nil {
		return fmt.Errorf("moving the target's clock: %w", err)
	}
	return nil
}

// Unmoved is a Clock that is known beforehand to stay behind.
type Unmoved struct {
	Name, Why string
	// Unread is set if nothing depends on it.
	Unread bool
}

// Set implements Clock.
func (Unmoved) Set(context.Context, time.Duration) error { return nil }

// Report implements Clock.
func (u Unmoved) Report() []history.Clock {
	return []history.Clock{{Name: u.Name, Unmoved: u.Why, Unread: u.Unread}}
}
