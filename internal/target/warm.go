package target

import (
	"context"
	"fmt"
	"strings"

	"github.com/retrydrill/retrydrill/internal/process"
	"github.com/retrydrill/retrydrill/internal/sandbox"
	"github.com/retrydrill/retrydrill/internal/warm"
)

// openWarm needs namespaces, since nothing else guards a template.
func (t *Target) openWarm() (err error) {
	if t.config.Target.ColdStarts || t.image != nil || t.Guard.Kind != sandbox.Namespaces {
		return nil
	}
	t.Warm, err = warm.Open(t.shared(), func(ctx context.Context, spec process.Spec) (process.Process, error) {
		return t.Guard.StartApart(ctx, t.local, spec)
	})
	if err != nil {
		return fmt.Errorf("preparing warm starts: %w", err)
	}
	return nil
}

// StartCold keeps every program of the site from starting warm.
func (s *Site) StartCold() { s.warmth.Cold = true }

// offerWarm lets a command's programs start warm for as long as it runs.
func (w *Worker) offerWarm(cell *sandbox.Cell, command string, running process.Process, given map[string]string) {
	t := w.site.target
	group, isLocal := running.(interface{ Group() int })
	if t.Warm == nil || !isLocal {
		return
	}
	withdraw := t.Warm.Offer(warm.Command{Trial: &w.site.warmth, Group: group.Group(), Text: command, Thread: cell.Thread(), IsSteady: func(name string) bool {
		if value, stated := t.config.Target.Env[name]; stated {
			return !strings.Contains(value, "DRILL_")
		}
		_, ofRun := t.base[name]
		_, ofHarness := given[name]
		return (ofRun || !ofHarness || name == "PYTHONPATH") && !strings.HasPrefix(name, "DRILL_")
	}})
	go func() {
		<-running.Exited()
		withdraw()
	}()
}
