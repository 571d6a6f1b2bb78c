package drill

import (
	"path/filepath"

	"github.com/retrydrill/retrydrill/internal/explore"
)

// Explore searches for a fault schedule that breaks the target, in at most so many trials, the clean one included.
func (d *Drill) Explore(trials int) {
	run, err := d.Prepare()
	if err != nil {
		return
	}
	d.console.Expect(trials)
	d.clean.Rerun = d.rerun(d.clean)
	d.Record(d.clean)
	search := explore.Search{
		Run: run, Scenario: Explored, Budget: trials - 1, Seed: d.options.Seed, Strict: d.options.Strict,
		Dir: filepath.Join(d.options.Out, "plans"), Go: d.Go,
		Record: d.Record,
		Replay: func(path string) string { return d.CommandLine("replay", path) },
	}
	d.conclude(search.Explore(d.ctx, d.clean))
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
