package drill

import (
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"time"

	"al.essio.dev/pkg/shellescape"

	"github.com/retrydrill/retrydrill/internal/diagnose"
	"github.com/retrydrill/retrydrill/internal/result"
	"github.com/retrydrill/retrydrill/reports"
)

// Passing trials keep their histories until there are so many, or those take so many bytes. An operation with ten times the
// writes has ten times the trials, each ten times as long. All other trials are always kept whole, but folded.
const wholePasses, wholeBytes = 500, 5 << 20

// Record adds a finished trial to the report, and returns it as it was kept.
func (d *Drill) Record(t result.Trial) result.Trial {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.record(t)
}

// record needs the lock.
func (d *Drill) record(t result.Trial) result.Trial {
	if t.History != nil && t.OtherReason() == "" && len(d.notes) < 10 {
		d.notes = append(d.notes, diagnose.Strays(t.History)...)
		slices.Sort(d.notes)
		d.notes = slices.Compact(d.notes)
	}
	d.clocks.add(t.History)
	d.noteRealTimers(t.History)
	d.stopIfNoneStarts(t)
	if t.Verdict == result.Pass && !t.Excused() {
		if d.whole++; d.whole > wholePasses || d.wholeBytes > wholeBytes {
			t = trimmed(t)
		} else {
			text, _ := json.Marshal(t.History) // writing the report meets the same error, and tells it
			d.wholeBytes += len(text)
		}
	} else {
		t = t.Folded()
	}
	d.report.Trials = append(d.report.Trials, t)
	d.console.Finished(t)
	return t
}

func trimmed(t result.Trial) result.Trial {
	t.Trimmed, t.Plan, t.History, t.Logs, t.Story = true, nil, nil, nil, ""
	operations, findings := t.Operations, t.Findings
	t.Operations, t.Findings = nil, []result.Finding{}
	for _, op := range operations {
		t.Operations = append(t.Operations, result.Operation{
			N: op.N, ID: op.ID, Tenant: op.Tenant, Effects: op.Effects, Unknown: op.Unknown, Unfinished: op.Unfinished, ReconcileMs: op.ReconcileMs,
		})
	}
	for _, f := range findings {
		t.Findings = append(t.Findings, result.Finding{Rule: f.Rule, Effect: f.Effect, Route: f.Route, Severity: f.Severity, Message: f.Message, Cause: f.Cause})
	}
	return t
}

// Replace puts other trials in the place of all that were recorded: those of every process of a parallel Ginkgo run.
func (d *Drill) Replace(trials []result.Trial) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.report.Trials = trials
}

// commandLine returns a retrydrill command for one operation, with this run's config and judging flags, quoted for a shell.
func (d *Drill) commandLine(operation, command string, args ...string) string {
	words := []string{d.options.Command, command}
	if d.options.Config != DefaultConfig {
		words = append(words, "-c", d.options.Config)
	}
	if operation != "" {
		words = append(words, "--operation", operation)
	}
	if d.options.BaselineFile != "" {
		words = append(words, "--baseline", d.options.BaselineFile)
	}
	if d.options.Strict {
		words = append(words, "--strict")
	}
	if d.options.Seed != 0 && command == "run" {
		words = append(words, "--seed", fmt.Sprint(d.options.Seed))
	}
	return shellescape.QuoteCommand(append(words, args...))
}

func (d *Drill) rerun(t result.Trial) string {
	if d.options.Replay != "" && t.Scenario == result.Plans {
		return d.commandLine(t.Operation, "replay", d.options.Replay)
	}
	return d.commandLine(t.Operation, "run", "--scenario", t.Name())
}

// rerunFailedClean returns the command that repeats a clean run which failed. Only the first is a trial that can be selected.
func (d *Drill) rerunFailedClean(t result.Trial) string {
	if t.Variant == "" {
		return d.rerun(t)
	}
	return d.commandLine(t.Operation, "run")
}

// Page returns the path of the HTML report.
func (d *Drill) Page() string { return filepath.Join(d.options.Out, "index.html") }

// Finish waits for the trials that have been started, cleans up, writes the report and tells the outcome.
// The error is that of a run that could not finish; the report has it too.
func (d *Drill) Finish() (*result.Report, error) {
	d.preparing.Do(func() {}) // waits for a Prepare that an interrupted Ginkgo has left running
	d.running.Wait()
	if run := d.operations[0].run; run != nil {
		d.report.Run.WarmStarts = run.WarmStarts()
		run.Close()
	}
	stopped := d.err()
	d.cancel(nil)
	d.mu.Lock()
	defer d.mu.Unlock()
	r := &d.report
	if stopped != nil {
		r.Error = stopped.Error()
	}
	slices.SortStableFunc(r.Trials, func(a, b result.Trial) int { return a.Position - b.Position })
	r.Run.Ms = float64(time.Since(d.began).Milliseconds())
	excuses, err := d.settleExcuses(r)
	if stopped = errors.Join(stopped, err); stopped != nil {
		r.Error = stopped.Error()
	}
	r.Notes = slices.Concat(r.Notes, d.clocks.notes(), d.notes, excuses, d.keepFailures(r))
	r.Conclude()
	if errors.Is(stopped, errUnwritable) {
		return r, stopped
	}
	if len(r.Trials) > 1 || stopped == nil {
		d.console.Summary(r)
	}
	if err := reports.Write(d.options.Out, r); err != nil {
		r.Error = err.Error()
		return r, err
	}
	d.console.Printf("Report: %s", d.Page())
	return r, stopped
}
