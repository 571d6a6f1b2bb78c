package target

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/retrydrill/retrydrill/internal/config"
	"github.com/retrydrill/retrydrill/internal/process"
)

// Up reports whether the worker can take an action: it needs no long-lived process, or all of them are alive.
func (w *Worker) Up() bool {
	return !w.site.target.config.Target.LongLived() || (len(w.lasting) > 0 && w.Died() == nil)
}

// ErrExitedWell is in the error about a long-lived process that ended with success.
var ErrExitedWell = errors.New("exited early (exit 0)")

// Died says which long-lived process has ended, if one has.
func (w *Worker) Died() error {
	for i, running := range w.lasting {
		select {
		case <-running.Exited():
		default:
			continue
		}
		// The shell of "api & consumer &" ends at once, and its children carry on.
		if running.Exit() == (process.Exit{}) && running.Look().Alive() {
			continue
		}
		what := "mcp (" + w.site.target.config.Target.MCP.Command + ")"
		if roles := w.site.target.config.Target.Start; i < len(roles) {
			what = strings.TrimSpace("start "+roles[i].Name) + " (" + roles[i].Value + ")"
		}
		hint := ""
		if log := strings.ToLower(w.Log.String()); strings.Contains(log, "address already in use") || strings.Contains(log, "eaddrinuse") {
			hint = "; its port is taken, so have it listen on DRILL_PORT, which is free and differs for every worker"
		}
		if running.Exit() == (process.Exit{}) {
			return fmt.Errorf("%s %w%s", what, ErrExitedWell, hint)
		}
		return fmt.Errorf("%s exited early (%s)%s", what, describe(running.Exit()), hint)
	}
	return nil
}

// Start starts the long-lived processes afresh, and waits until they are ready.
func (w *Worker) Start(ctx context.Context) error {
	w.Stop()
	if err := w.startRoles(ctx); err != nil {
		return w.Blame(err)
	}
	if err := w.startMCP(ctx); err != nil {
		return w.Blame(err)
	}
	return nil
}

func (w *Worker) startRoles(ctx context.Context) error {
	target := &w.site.target.config.Target
	var ports []string
	for i, role := range target.Start {
		port, hold, err := process.ReservePort()
		if err != nil {
			return err
		}
		w.ports, ports = append(w.ports, hold), append(ports, cmp.Or(target.PortOf(i), strconv.Itoa(port)))
		if role.Name != "" {
			w.set(config.Variable("DRILL_PORT", role.Name), ports[i])
		}
	}
	for i, role := range target.Start {
		spec := process.Spec{Command: role.Value, Stdout: w.Log, Stderr: w.Log}
		running, err := w.spawn(ctx, spec, w.roleVariables(role.Name, ports[i]))
		if err != nil {
			return err
		}
		w.lasting = append(w.lasting, running)
	}
	if len(ports) == 0 {
		return nil
	}
	front, err := w.awaitRoles(ctx, ports)
	w.set("DRILL_PORT", front)
	return err
}

// awaitRoles returns the port of the role that takes http actions: the first under ready, or whichever answers.
func (w *Worker) awaitRoles(ctx context.Context, ports []string) (front string, err error) {
	target := &w.site.target.config.Target
	probes := w.site.target.probes()
	if len(probes) == 0 {
		w.unawaited = ports
		return ports[0], nil
	}
	for _, probe := range slices.Backward(probes) {
		candidates := ports
		if i := slices.IndexFunc(target.Start, func(role config.Role) bool { return role.Name == probe.Name }); i >= 0 {
			candidates = ports[i : i+1]
		}
		if front, err = w.awaitReady(ctx, candidates, probe.Value); err != nil {
			return "", err
		}
	}
	return front, nil
}

// awaitReady waits until one of the ports answers the path or, without a path, takes a connection.
func (w *Worker) awaitReady(ctx context.Context, ports []string, path string) (string, error) {
	limit := w.site.target.config.Timeouts.Ready
	ctx, cancel := withWorkerTime(ctx, time.Duration(limit), w.Look)
	defer cancel()
	why := "nothing listens on DRILL_PORT"
	for pause := 2 * time.Millisecond; ; pause = min(pause*3/2, 50*time.Millisecond) {
		for _, port := range ports {
			if !w.takesConnections(ctx, port) {
				continue
			}
			if path == "" {
				return port, nil
			}
			reply := w.send(ctx, port, message{method: "GET", url: path})
			if reply.Status >= 200 && reply.Status < 400 {
				return port, nil
			}
			if reply.Status != 0 || ctx.Err() == nil || strings.HasPrefix(why, "nothing") {
				why = fmt.Sprintf("GET %s gave %s", path, reply.How)
			}
		}
		if err := w.Died(); err != nil {
			return "", err
		}
		select {
		case <-time.After(pause):
		case <-ctx.Done():
			if !errors.Is(context.Cause(ctx), errTimeUp) {
				return "", ctx.Err()
			}
			if own := w.Listening(); len(own) > 0 && strings.HasPrefix(why, "nothing") {
				why += fmt.Sprintf(". It listens on %d; if that is its port, add port: %[1]d under target", own[0])
			}
			return "", fmt.Errorf("worker %s was not ready within %s (timeouts.ready): %s", w.Name, limit, why)
		}
	}
}

func (w *Worker) set(name, value string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.own[name] = value
}
