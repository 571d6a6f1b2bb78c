//go:build amd64 || arm64

package clock

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/retrydrill/retrydrill/internal/process"
	"github.com/retrydrill/retrydrill/internal/trap"
)

// Try says why the clocks of programs cannot be moved on this machine, if they cannot.
// It has a shell sleep and then tell the time, and moves its clock until it does.
func Try(ctx context.Context, local *process.Local) error {
	mark, said := process.NewMark(), &process.Tail{Limit: 1 << 10}
	programs, err := NewPrograms(mark)
	if err != nil {
		return err
	}
	defer programs.Close()
	thread, err := trap.NewThread(func() error { return nil }, programs.Handler())
	if err != nil {
		return err
	}
	defer thread.Close()
	programs.Move(Probe)
	earliest := time.Now().Add(Probe).Unix()
	var shell process.Process
	thread.Do(func() {
		shell, err = local.Start(ctx, process.Spec{Command: "sleep 1 && date +%s", Env: os.Environ(), Mark: mark, Stdout: said, Stderr: said})
	})
	if err != nil {
		return err
	}
	defer shell.Close()
	for ahead, running := Probe, true; running; {
		select {
		case <-shell.Exited():
			running = false
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(time.Millisecond):
			ahead += time.Second
			programs.Move(ahead)
			programs.Wake()
		}
	}
	for _, clock := range programs.Report() {
		if clock.Unmoved != "" {
			return errors.New(clock.Unmoved)
		}
	}
	if told, err := strconv.ParseInt(strings.TrimSpace(said.String()), 10, 64); err != nil || told < earliest {
		return fmt.Errorf("as a test, the clock of date was moved, and it said %q", strings.TrimSpace(said.String()))
	}
	return nil
}
