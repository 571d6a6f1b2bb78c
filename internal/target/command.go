package target

import (
	"context"
	"fmt"
	"io"
	"strings"
	"sync/atomic"
	"syscall"

	"github.com/retrydrill/retrydrill/internal/config"
	"github.com/retrydrill/retrydrill/internal/process"
)

// floodLimit is how much one command may print before it is stopped.
const floodLimit = 256 << 20

func (w *Worker) run(ctx context.Context, command string, extra config.Variables) Reply {
	return w.runOnCue(ctx, command, extra, nil)
}

// runOnCue starts a command's shell, and lets it go on when cue returns. Without a cue, it goes on at once.
func (w *Worker) runOnCue(ctx context.Context, command string, extra config.Variables, cue func()) Reply {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	stdout, printed := &process.Tail{Limit: outputLimit}, &meter{overflow: stop}
	farewell := &lastWords{Tail: process.Tail{Limit: outputLimit}, terminated: &w.terminated}
	spec := process.Spec{Command: command, Stdout: io.MultiWriter(stdout, farewell, w.Log, printed), Stderr: io.MultiWriter(w.Log, printed)}
	if cue != nil {
		spec.Command, spec.Interactive = "read -r _; "+command, true
	}
	running, err := w.spawn(ctx, spec, extra)
	if err != nil {
		return Reply{Ending: Died, How: "could not start", Err: err}
	}
	if cue != nil {
		cue()
		running.Stdin().Close()
	}
	select {
	case <-running.Exited():
	case <-ctx.Done():
		w.discard(running)
	}
	// Children that it left running may still be doing its work; they end with the trial.
	if !running.Look().Alive() {
		w.discard(running)
	}
	exit := running.Exit()
	reply := Reply{Ending: Errored, How: describe(exit), Output: stdout.String()}
	switch {
	case printed.bytes.Load() > floodLimit:
		reply.Err = fmt.Errorf("%q floods its output: it was stopped after printing %d MiB", command, floodLimit>>20)
	case exit.Signal != 0 || exit.Code == 128+int(syscall.SIGKILL):
		reply.Ending = Died
	case exit.Code == 128+int(syscall.SIGTERM) && w.terminated.Load():
		// The signal ended it, or its handler did. Only what it said since can be its reply.
		reply.Output = farewell.String()
		if strings.TrimSpace(reply.Output) == "" {
			reply.Ending = Died
		}
	case exit.Code == 0:
		reply.Ending = Succeeded
	case exit.Code == 1 && printed.bytes.Load() == 0:
		reply.Ending = NotFound
	case (exit.Code == 126 || exit.Code == 127) && strings.TrimSpace(reply.Output) == "":
		reply.Err = fmt.Errorf("%q could not be run (%s): a command is not found or not executable; commands run in %s",
			command, reply.How, w.site.target.config.Dir)
	}
	if reply.Ending != Died {
		reply.Exit = &exit.Code
	}
	return reply
}

func describe(exit process.Exit) string {
	if exit.Signal != 0 {
		return "signal: " + exit.Signal.String()
	}
	return fmt.Sprintf("exit %d", exit.Code)
}

// lastWords keeps what is printed after SIGTERM.
type lastWords struct {
	process.Tail
	terminated *atomic.Bool
}

func (l *lastWords) Write(p []byte) (int, error) {
	if !l.terminated.Load() {
		return len(p), nil
	}
	return l.Tail.Write(p)
}

type meter struct {
	bytes    atomic.Int64
	overflow func()
}

func (m *meter) Write(p []byte) (int, error) {
	if m.bytes.Add(int64(len(p))) > floodLimit {
		m.overflow()
	}
	return len(p), nil
}
