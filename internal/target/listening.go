package target

import (
	"context"
	"strings"

	"github.com/retrydrill/retrydrill/internal/config"
)

// mustListen reports whether the config shows that the harness or an action connects to a worker.
func mustListen(target *config.Target) bool {
	for _, action := range target.Actions {
		if action.Method != "" || strings.Contains(action.Command, "DRILL_PORT") {
			return true
		}
	}
	return len(target.Port) > 0 || target.Webhook.Path != "" || target.MCP.Path != ""
}

// LearnListening notes which roles listen on their ports, where the config does not show that any does: a script may
// read DRILL_PORT by itself. Every later start waits for those roles. It reports whether it learned of any.
// With patience, it first gives them timeouts.ready, which a queue's consumer would use up.
func (w *Worker) LearnListening(ctx context.Context, patience bool) bool {
	if len(w.unawaited) == 0 {
		return false
	}
	if patience {
		_, _ = w.awaitReady(ctx, w.unawaited, "") // they may rightly never listen
	}
	var listening config.Roles
	for i, port := range w.unawaited {
		if w.takesConnections(ctx, port) {
			listening = append(listening, config.Role{Name: w.site.target.config.Target.Start[i].Name})
		}
	}
	return len(listening) > 0 && w.site.target.listening.CompareAndSwap(nil, &listening)
}

// probes returns what a start waits for. A probe without a path only connects, and one without a role takes any.
func (t *Target) probes() config.Roles {
	switch target, learned := &t.config.Target, t.listening.Load(); {
	case len(target.Ready) > 0:
		return target.Ready
	case mustListen(target):
		return config.Roles{{}}
	case learned != nil:
		return *learned
	}
	return nil
}

func (w *Worker) takesConnections(ctx context.Context, port string) bool {
	conn, err := w.Dial(ctx, "tcp4", "127.0.0.1:"+port)
	if err == nil {
		conn.Close()
	}
	return err == nil
}
