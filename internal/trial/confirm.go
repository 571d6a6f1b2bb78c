package trial

import (
	"fmt"
	"time"

	"github.com/retrydrill/retrydrill/internal/attribute"
	"github.com/retrydrill/retrydrill/internal/history"
	"github.com/retrydrill/retrydrill/internal/plan"
	"github.com/retrydrill/retrydrill/internal/yamlfile"
)

// confirm makes the clean runs that a closed trial needs to be judged, and stores what they show in its setting:
// one for each parameter set that had none, and those that must repeat a value before its lack is a violation.
func (t *Trial) confirm() {
	d, runs := t.current, 0
	play := func(op history.Operation, before ...plan.Step) *cleanRun {
		runs++
		variant := fmt.Sprintf("%s/%s/%d/confirm-%d", t.label.Scenario, t.label.Variant, t.try.n, runs)
		return t.run.playClean(t.ctx, Label{Scenario: "clean", Variant: variant, Repeat: t.label.Repeat}, try{operation: op, cold: true}, before...)
	}
	setting := &d.record.Final().Setting
	unknown, _ := inTimeFor(t.run, func() []history.Params { return attribute.UnknownSets(d.stored()) })
	for _, params := range unknown {
		if run := play(history.Operation{Params: params}); run.err != nil {
			d.record.Mark(history.Doubt, "", "A further operation could not be judged, since its clean run failed: %v", run.err)
		} else {
			setting.Sets = append(setting.Sets, t.run.Known.Set(run.history))
		}
	}
	for t.ctx.Err() == nil {
		var op history.Operation
		var wanted history.Confirmation
		var found bool
		if !t.run.inTime(func() { op, wanted, found = attribute.Wanted(d.stored()) }) || !found {
			break
		}
		var before []plan.Step
		if wanted.Jumped > 0 {
			before = []plan.Step{{Advance: yamlfile.Duration(wanted.Jumped * float64(time.Second))}}
		}
		run := play(op, before...)
		if run.err != nil { // a target with state outside the trial knows this id already
			run = play(history.Operation{Params: op.Params}, before...)
		}
		if run.err != nil {
			wanted.Error = run.err.Error()
		} else {
			wanted = t.run.Known.Confirm(wanted, run.history)
		}
		setting.Confirmations = append(setting.Confirmations, wanted)
	}
	d.interrupted = d.interrupted || (runs > 0 && t.ctx.Err() != nil)
}
