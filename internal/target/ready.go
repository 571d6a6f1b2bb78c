package target

import (
	"context"
	"errors"
	"time"

	"github.com/retrydrill/retrydrill/internal/process"
	"github.com/retrydrill/retrydrill/internal/rest"
)

var errTimeUp = errors.New("its time is up")

// withWorkerTime is context.WithTimeout, but leaves out the time in which some processes wanted a CPU and had none.
// The cause of its timeout is errTimeUp.
func withWorkerTime(ctx context.Context, limit time.Duration, look func() process.Look) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancelCause(ctx)
	go func() {
		var meter rest.Meter
		began, ticks := time.Now(), time.NewTicker(100*time.Millisecond)
		defer ticks.Stop()
		for meter.Since(began).Lived <= limit {
			select {
			case <-ticks.C:
				meter.Add(time.Now(), look())
			case <-ctx.Done():
				return
			}
		}
		cancel(errTimeUp)
	}()
	return ctx, func() { cancel(nil) }
}
