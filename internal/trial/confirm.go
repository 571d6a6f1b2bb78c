package trial

import (
	"fmt"

	"github.com/retrydrill/retrydrill/internal/check"
	"github.com/retrydrill/retrydrill/internal/history"
)

// confirm makes the clean runs that a closed trial needs to be judged, and stores what they show in its setting:
// one for each parameter set that had none, and those that must repeat a value before its lack is a violation.
func (t *Trial) confirm() {
	d, runs := t.current, 0
	play := func(op history.Operation) *cleanRun {
		runs++
		variant := fmt.Sprintf("%s/%s/%d/confirm-%d", t.label.Scenario, t.label.Variant, t.try.n, runs)
		return t.run.playClean(t.ctx, Label{Scenario: "clean", Variant: variant, Repeat: t.label.Repeat}, op)
	}
	setting := &d.record.Final().Setting
	for _, params := range check.UnknownSets(d.stored()) {
		if run := play(history.Operation{Params: params}); run.err != nil {
			d.record.Mark(history.Doubt, "", "A further operation could not be judged, since its clean run failed: %v", run.err)
		} else {
			setting.Sets = append(setting.Sets, t.run.Baseline.Set(run.history))
		}
	}
	for t.ctx.Err() == nil {
		wanted, found := check.Unconfirmed(d.stored())
		if !found {
			break
		}
		run := play(wanted.Operation)
		if run.err != nil { // a target with state outside the trial knows this id already
			run = play(history.Operation{Params: wanted.Operation.Params})
		}
		setting.Confirmations = append(setting.Confirmations, wanted.Confirmation(run.history, run.err))
	}
	d.interrupted = d.interrupted || (runs > 0 && t.ctx.Err() != nil)
}
