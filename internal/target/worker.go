package target

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/retrydrill/retrydrill/internal/config"
	"github.com/retrydrill/retrydrill/internal/process"
	"github.com/retrydrill/retrydrill/internal/sandbox"
)

const logLimit = 8 << 10

// Worker is one replica of the target: its long-lived processes, if it has any, and the commands it is running.
// Actions may run on any goroutine. Its other methods belong to the one that drives the trial.
type Worker struct {
	Name string
	Log  *process.Tail

	site *Site
	// ports are held while the long-lived processes live.
	ports []io.Closer
	// unawaited has each role's port if the start waited for none.
	unawaited []string
	// lasting are the long-lived processes.
	lasting []process.Process
	// terminated is set from SIGTERM until the worker starts anything again.
	terminated atomic.Bool

	mu sync.Mutex
	// cell is nil until it is needed.
	cell      *sandbox.Cell
	own       config.Variables
	roles     map[string]config.Variables
	processes []process.Process
	session   *mcp.ClientSession
	tools     []*mcp.Tool
}

// NewWorker adds a worker that has no process yet. The variables lead it to its peers.
func (s *Site) NewWorker(name string, variables config.Variables) *Worker {
	w := &Worker{Name: name, Log: &process.Tail{Limit: logLimit}, site: s, own: variables, roles: map[string]config.Variables{}}
	w.own["DRILL_WORKER"] = name
	if s.target.image != nil { // BusyBox's wget ignores no_proxy, and turns a POST through a proxy into a GET
		delete(w.own, "http_proxy")
	}
	s.workers = append(s.workers, w)
	return w
}

func (w *Worker) spawn(ctx context.Context, spec process.Spec, extra config.Variables) (process.Process, error) {
	w.terminated.Store(false)
	spec.Mark = w.site.mark
	variables := w.variables(extra)
	spec.Env, spec.Mounts = environment(variables), []string{w.site.dir, w.site.target.shared()}
	cell, err := w.ownCell(ctx)
	if err != nil {
		return nil, err
	}
	running, err := cell.Start(ctx, w.site.target.runtime, spec, w.site.routes(w.given(extra)))
	if err != nil {
		return nil, err
	}
	w.offerWarm(cell, spec.Command, running, variables)
	w.mu.Lock()
	defer w.mu.Unlock()
	w.processes = append(w.processes, running)
	return running, nil
}

func (w *Worker) discard(running process.Process) {
	running.Close()
	w.mu.Lock()
	defer w.mu.Unlock()
	w.processes = slices.DeleteFunc(w.processes, func(p process.Process) bool { return p == running })
}

func (w *Worker) started() []process.Process {
	w.mu.Lock()
	defer w.mu.Unlock()
	return slices.Clone(w.processes)
}

// Signal signals every process of the worker.
func (w *Worker) Signal(signal syscall.Signal) error {
	if signal == syscall.SIGTERM {
		for _, running := range w.started() {
			if !slices.Contains(w.lasting, running) {
				running.Flush() // or what a command printed before would pass for its answer to the signal
			}
		}
		w.terminated.Store(true)
	}
	strays := w.strays()
	err := w.signalGroups(signal)
	for _, pid := range strays {
		_ = syscall.Kill(pid, signal) // it may have just ended
	}
	return err
}

func (w *Worker) signalGroups(signal syscall.Signal) (err error) {
	for _, running := range w.started() {
		err = errors.Join(err, running.Signal(signal))
	}
	return err
}

// Look tells what the worker's process groups or containers are doing.
func (w *Worker) Look() process.Look {
	var look process.Look
	for _, running := range w.started() {
		look = look.With(running.Look())
	}
	return look
}

// HasCommands reports whether one of the worker's commands is running, or a process that one left behind.
func (w *Worker) HasCommands() bool {
	return slices.ContainsFunc(w.started(), func(p process.Process) bool {
		return !slices.Contains(w.lasting, p) && p.Look().Alive()
	}) || len(w.strays()) > 0
}

// strays returns the processes that the worker's commands detached. What a long-lived worker detaches is taken to
// be a server of its own, which does not die with it.
func (w *Worker) strays() []int {
	t := w.site.target
	local, isLocal := t.runtime.(*process.Local)
	if !isLocal || t.config.Target.LongLived() {
		return nil
	}
	pids := local.Strays("DRILL_STATE_DIR="+w.site.variables["DRILL_STATE_DIR"], "DRILL_WORKER="+w.Name)
	if len(pids) > 0 {
		t.strays.Store(true)
	}
	return pids
}

// Stop kills every process of the worker and waits for them. The worker can be started again.
func (w *Worker) Stop() {
	_ = w.signalGroups(syscall.SIGKILL) // all at once, so that no role sees another die; discard makes sure
	for _, running := range w.started() {
		w.discard(running)
	}
	w.disconnect()
	for _, port := range w.ports {
		port.Close()
	}
	w.lasting, w.ports, w.unawaited = nil, nil, nil
}

// withLog adds the end of a log to an error, with the line that names the program's own error.
func withLog(err error, log *process.Tail) error {
	lines := log.Excerpt(15)
	if len(lines) == 0 {
		return fmt.Errorf("%w\nIt printed nothing", err)
	}
	return fmt.Errorf("%w\nThe end of its log:\n  | %s", err, strings.Join(lines, "\n  | "))
}

// Blame adds the end of the worker's log to an error.
func (w *Worker) Blame(err error) error { return withLog(err, w.Log) }
