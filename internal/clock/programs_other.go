//go:build !linux || !(amd64 || arm64)

package clock

import (
	"context"
	"errors"
	"time"

	"github.com/retrydrill/retrydrill/internal/history"
	"github.com/retrydrill/retrydrill/internal/process"
	"github.com/retrydrill/retrydrill/internal/trap"
)

var errSystem = errors.New("moving it needs Linux on x86-64 or arm64")

// Programs cannot be made on this system. programs_linux.go describes it.
type Programs struct{}

// Try says why the clocks of programs cannot be moved here.
func Try(context.Context, *process.Local) error { return errSystem }

// NewPrograms fails.
func NewPrograms(process.Mark) (*Programs, error) { return nil, errSystem }

// Handler is never called.
func (*Programs) Handler() trap.Handler { return trap.Handler{} }

// Move is never called.
func (*Programs) Move(time.Duration) {}

// NextTimer is never called.
func (*Programs) NextTimer(time.Duration) time.Duration { return 0 }

// Restamp is never called.
func Restamp(string, time.Time, time.Duration) {}

// Wake is never called.
func (*Programs) Wake() {}

// AwaitsSignal is never called.
func (*Programs) AwaitsSignal() bool { return false }

// Report is never called.
func (*Programs) Report() []history.Clock { return nil }

// Close is never called.
func (*Programs) Close() {}
