package drill

import (
	"fmt"
	"slices"

	"github.com/retrydrill/retrydrill/internal/config"
	"github.com/retrydrill/retrydrill/internal/diagnose"
	"github.com/retrydrill/retrydrill/internal/explain"
	"github.com/retrydrill/retrydrill/internal/history"
	"github.com/retrydrill/retrydrill/internal/phrase"
	"github.com/retrydrill/retrydrill/internal/sandbox"
	"github.com/retrydrill/retrydrill/internal/yamlfile"
)

// note tells of something that makes a pass mean less than it seems to.
func (op *operation) note(format string, args ...any) {
	op.notes = append(op.notes, fmt.Sprintf(format, args...))
}

// noteLearned tells what the clean runs showed. The error names a field in the config that is mistyped.
func (op *operation) noteLearned() error {
	known, clean := &op.run.Known, op.clean.History
	unknownFields, err := diagnose.ListedFields(op.config, known.Learned, clean)
	op.model = explain.Model(clean.Setting)
	op.notes = slices.Concat(unknownFields, explain.Notes(clean, known.ManyAlike()), known.Store.Notes(), known.TurnNotes(), op.config.ContractNotes())
	op.noteBackground()
	op.noteTimers()
	op.noteTurns()
	op.noteRecover()
	for _, p := range op.config.Plans {
		op.noteHorizon(p)
	}
	return err
}

func (d *Drill) noteGuard(guard *sandbox.Guard) {
	kind := guard.Kind
	if d.config.Target.Image != "" && kind == sandbox.Filter { // the engine makes those of containers
		kind = sandbox.Namespaces
	}
	note := map[sandbox.Kind]string{
		sandbox.Namespaces: "Guard: each worker ran in a network namespace with no route out.",
		sandbox.Filter: fmt.Sprintf("Guard: a seccomp filter refused connections beyond loopback. A client with a fixed host reaches "+
			"the fakes only if it follows the proxy variables, since namespaces are refused here (%v).", guard.Weaker),
		sandbox.Open: "Guard: none, since the config says network: open. A client that ignores the proxy variables reaches real hosts.",
	}[kind]
	d.mu.Lock()
	defer d.mu.Unlock()
	d.report.Run.Guard, d.report.Notes = string(kind), append(d.report.Notes, note)
}

// noteRealTimers needs the lock.
func (d *Drill) noteRealTimers(h *history.History) {
	if h == nil {
		return
	}
	for _, m := range h.Marks {
		if m.Kind == history.RealTimer && !slices.Contains(d.notes, m.Text) {
			d.notes = append(d.notes, m.Text)
		}
	}
}

func (op *operation) noteBackground() {
	if op.run.Known.Background {
		op.note("The target works in the background: a write can come after its reply. " +
			"A reply that states nothing is taken to mean \"accepted\", so its work must be done by the end.")
	}
	if op.run.Known.LeavesChildren {
		op.note("In the clean run a command left a process running, so no trial waits for such processes to end. " +
			"What they send after timeouts.watch is not seen.")
	}
}

// noteTimers tells of what the trials do not wait for.
func (op *operation) noteTimers() {
	known := &op.run.Known
	if known.RealTimers != "" {
		op.note("The target's timers keep to real time, because %s. A hang lasts for up to %s, and a retry that is scheduled "+
			"for later than two minutes is not seen.", known.RealTimers, op.config.Timeouts.Hang)
	}
	var routes []string
	for _, later := range known.Later {
		routes = append(routes, later.Route)
	}
	if len(routes) > 0 {
		op.note("Long after an operation has succeeded, the target sends %s by itself. Such writes get no faults, and count only if one for the same operation is repeated.",
			explain.Listed(slices.Compact(slices.Sorted(slices.Values(routes)))))
	}
}

// noteTurns tells of a script that the agent did not follow to its end.
func (op *operation) noteTurns() {
	if m := op.config.Model; m != nil && len(op.run.Known.Turns) < len(m.Turns) {
		op.note("In the clean run the agent asked for %d of the script's %d turns. The rest get no faults.", len(op.run.Known.Turns), len(m.Turns))
	}
}

// noteRecover tells of a reconciler that fails with nothing to do. That stops no run: some exit 1 when they find nothing.
func (op *operation) noteRecover() {
	if how := op.run.Known.RecoverFailure; how != "" {
		op.note("recover (%s) ended with %s in the clean run. If it cannot run, it was not tested; the clean trial has its log.",
			op.config.Target.Recover, how)
	}
}

func (op *operation) noteHorizon(p config.Plan) {
	var asked yamlfile.Duration
	for step := range p.Walk {
		asked += step.Advance
	}
	if horizon := op.config.Target.RetryHorizon; horizon > 0 && asked > horizon {
		op.note("The plan %s advances by %s, but target.retry_horizon lets only %s pass.", p.Name, asked, horizon)
	}
}

func (d *Drill) noteSpared() {
	if len(d.spared) == 0 {
		return
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	d.report.Notes = append(d.report.Notes, fmt.Sprintf("Left out: %s that would only repeat others, given what the target was seen to do. "+
		"To run one, name it, as in --scenario %s.", phrase.Counted(len(d.spared), "trial"), d.spared[0]))
}
