package trial

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/retrydrill/retrydrill/internal/config"
	"github.com/retrydrill/retrydrill/internal/history"
	"github.com/retrydrill/retrydrill/internal/target"
)

// longestMigration stands in for timeouts.action, which is meant for one request and not for a schema's whole history.
const longestMigration = 10 * time.Minute

// migrate runs the target's migrate command among peers of its own, and keeps only the database.
func (r *Run) migrate(ctx context.Context) error {
	if r.Config.Target.Migrate == "" {
		return nil
	}
	r.target.Warm.Prepare() // what runs only once needs no template
	d := r.newDriver(ctx, Label{Scenario: "migrate"}, try{migrating: true})
	defer d.close()
	d.runMigration()
	if d.going() {
		return d.site.CloseAsTemplate(ctx, d.close)
	}
	d.close()
	marks := d.stored().Marks
	if i := slices.IndexFunc(marks, func(m history.Mark) bool { return m.Kind == history.Error }); i >= 0 {
		return errors.New(marks[i].Text)
	}
	return context.Cause(ctx)
}

func (d *driver) runMigration() {
	if !d.going() {
		return
	}
	w, action := d.worker(history.SetupWorker), &config.Action{Command: d.config.Target.Migrate}
	ctx, cancel := context.WithTimeout(d.ctx, longestMigration)
	defer cancel()
	defer d.gates.Busy(w.Name, history.InSetup)()
	switch reply := w.Perform(ctx, action, nil); {
	case ctx.Err() != nil:
		d.failOn(w.Blame(fmt.Errorf("migrate (%s) did not end within %s", action, longestMigration)))
	case reply.Err != nil:
		d.failOn(w.Blame(fmt.Errorf("migrate: %w", reply.Err)))
	case reply.Ending != target.Succeeded:
		d.failOn(setupFailure(w, "migrate", action, reply))
	}
}
