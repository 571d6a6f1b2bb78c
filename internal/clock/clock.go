// Package clock moves the clocks of programs that know nothing of it, and finds those that it cannot move.
//
// A program's time of day and its monotonic clock move together, and each of its timers that has run out is fired.
// That takes three things. Its copy of the vDSO is patched to add a number of seconds (vdso_linux.go). A seccomp filter
// reports when it starts, and when it gives the kernel a deadline from its moved clock (programs_linux.go). And ptrace ends
// a system call whose timeout is over (wake_linux.go).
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
func WriteOffset(path string, ahead time.Duration) error {
	err := os.WriteFile(path+".new", fmt.Appendf(nil, "%d\n", int(ahead.Seconds())), 0o644)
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
