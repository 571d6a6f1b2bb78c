package drill

import (
	"path/filepath"

	"github.com/retrydrill/retrydrill/internal/explore"
	"github.com/retrydrill/retrydrill/internal/result"
)

// Explore searches for a fault schedule that breaks the target, in at most so many trials, the clean one included.
func (d *Drill) Explore(trials int) {
	if err := d.NeedsOneOperation("explore"); err != nil {
		d.Stop(err)
	}
	if d.Prepare() != nil {
		return
	}
	op := d.operations[0]
	d.console.Expect(trials, trials-1)
	op.clean.Rerun = d.rerun(op.clean)
	d.Record(op.clean)
	search := explore.Search{
		Run: op.run, Scenario: result.Explored, Budget: trials - 1, Seed: d.options.Seed, Strict: d.options.Strict,
		Dir: filepath.Join(d.options.Out, "plans"), Go: d.Go,
		Record: d.Record,
		Replay: func(path string) string { return d.commandLine(op.config.Name, "replay", path) },
	}
	d.conclude(search.Explore(d.ctx, op.clean))
}

// conclude puts the shrunk failures in the place of the trials that they were found in.
func (d *Drill) conclude(found explore.Outcome, err error) {
	if err != nil {
		d.cancel(err)
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	d.report.Exploration, d.notes = &found.Exploration, append(d.notes, found.Notes...)
	for i, t := range d.report.Trials {
		if better, ok := found.Failures[t.Position]; ok {
			d.report.Trials[i] = better
		}
	}
}
