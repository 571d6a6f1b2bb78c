package drill

import (
	"fmt"
	"strings"

	"github.com/retrydrill/retrydrill/internal/config"
	"github.com/retrydrill/retrydrill/internal/yamlfile"
)

// note adds a line to the summary about something that makes a pass mean less than it seems to.
func (d *Drill) note(format string, args ...any) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.notes = append(d.notes, fmt.Sprintf(format, args...))
}

// noteInference says which effects were taken to be required, where that was a guess that the user may want to correct.
func (d *Drill) noteInference() {
	var required, optional []string
	for _, e := range d.run.Baseline.Expect {
		if e.Min > 0 {
			required = append(required, fmt.Sprintf("%s: %d", e.Kind, e.Min))
		} else {
			optional = append(optional, e.Kind)
		}
	}
	if d.config.Expect.Kinds == nil && len(optional) > 0 {
		d.note("From the clean run, {%s} is taken to be required, and %s to be optional, as in get-or-create. "+
			"If that is wrong, list every kind under expect.", strings.Join(required, ", "), strings.Join(optional, " and "))
	}
}

func (d *Drill) noteBackground() {
	if d.run.Baseline.Background {
		d.note("The target replies without waiting for its writes, so its reply is taken to mean \"accepted\" unless it states more.")
	}
}

// noteRecover tells of a reconciler that fails with nothing to do. That stops no run: some exit 1 when they find nothing.
func (d *Drill) noteRecover() {
	if how := d.run.Baseline.RecoverFailure; how != "" {
		d.note("recover (%s) ended with %s in the clean run. If it cannot run, it was not tested; the clean trial has its log.",
			d.config.Target.Recover, how)
	}
}

func (d *Drill) noteHorizon(p config.Plan) {
	var asked yamlfile.Duration
	for step := range p.Walk {
		asked += step.Advance
	}
	if horizon := d.config.Target.RetryHorizon; horizon > 0 && asked > horizon {
		d.note("The plan %s advances by %s, but target.retry_horizon lets only %s pass.", p.Name, asked, horizon)
	}
}
