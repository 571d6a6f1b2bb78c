package drill

import (
	"slices"

	"github.com/retrydrill/retrydrill/internal/result"
	"github.com/retrydrill/retrydrill/internal/trial"
)

// Scenario is a family of trials. The first in a catalogue is Clean.
type Scenario struct {
	ID, Story string
	// Families has every name that a variant can have, without its write, statement, turn or service.
	Families []string
	// Variants is asked after the clean run, which shows the writes to try them on.
	Variants func(*trial.Run) []Variant
}

// Variant is one trial of a Scenario.
type Variant struct {
	Name, Story string
	// Skip, if set, says why the trial cannot apply, and what to add.
	Skip string
	// Write is that of result.Trial.
	Write string
	// Slow trials are started first, so that their waiting overlaps the others' work.
	Slow bool
	// Rank is 1 for the fault that is likeliest to find a defect soon, 2 for the next, and 0 for most.
	Rank int
	// OnlyIfNamed leaves it out unless it is selected by its whole name.
	OnlyIfNamed bool
	// Repeats leaves it out unless it or its family is selected, since it could not differ from another trial.
	Repeats bool
	Play    func(*trial.Trial)
}

type job struct {
	*Variant
	operation        *operation
	scenario         string
	repeat, position int
	started          bool
	// outcome is valid once done is closed. It is nil if the run was stopped first.
	outcome *result.Trial
	done    chan struct{}
}

// isLearned reports whether the job is the clean trial, which has run already.
func (j *job) isLearned() bool { return j.scenario == result.Clean && j.repeat == 1 }

// isFree reports whether it takes no time.
func (j *job) isFree() bool { return j.isLearned() || j.Skip != "" }

// firstOf moves some jobs to the front, and keeps the order otherwise.
func firstOf(queue []*job, first func(*job) bool) []*job {
	return append(slices.DeleteFunc(slices.Clone(queue), func(j *job) bool { return !first(j) }), slices.DeleteFunc(queue, first)...)
}

// schedule lists this shard's trials. Every shard computes the same positions, and takes every Nth.
func (d *Drill) schedule() error {
	all := make([][]*job, len(d.operations))
	for _, s := range d.catalogue {
		selected, err := d.selected(s)
		if err != nil {
			return err
		}
		for n, op := range d.operations {
			variants, repeats := selected[n], d.options.Repeat
			if s.ID == result.Clean && len(variants) == 0 {
				variants, repeats = s.Variants(op.run), 1
			}
			for i := range variants {
				for repeat := 1; repeat <= repeats; repeat++ {
					all[n] = append(all[n], &job{Variant: &variants[i], operation: op, scenario: s.ID, repeat: repeat, done: make(chan struct{})})
				}
			}
		}
	}
	shard, position := d.options.Shard, 0
	for _, j := range slices.Concat(all...) {
		if j.position = position; shard.Count == 0 || position%shard.Count == shard.Index-1 {
			d.jobs = append(d.jobs, j)
		}
		position++
	}
	d.positions = position
	d.noteSpared()
	if shard.Count > 0 {
		d.report.Run.Shard.Trials = position
	}
	return nil
}

// Scheduled returns how many trials of the catalogue the run has, in all its shards.
func (d *Drill) Scheduled() int { return d.positions }

// Start begins to run the trials of some scenarios, as many at once as the jobs allow. Prepare must have succeeded.
func (d *Drill) Start(scenarios ...string) {
	d.mu.Lock()
	defer d.mu.Unlock()
	var queue []*job
	for _, j := range d.jobs {
		if !j.started && slices.Contains(scenarios, j.scenario) {
			j.started, queue = true, append(queue, j)
		}
	}
	if len(queue) == 0 {
		return
	}
	if len(queue) == len(d.jobs) {
		d.console.Expect(len(queue), len(slices.DeleteFunc(slices.Clone(queue), (*job).isFree)))
	}
	queue = firstOf(queue, func(j *job) bool { return j.Slow })
	slices.SortStableFunc(queue, func(a, b *job) int { return a.repeat - b.repeat })
	if d.options.FailFast {
		likeliestFirst(queue)
	}
	queue = firstOf(queue, func(j *job) bool {
		return j.isFree() || (j.repeat == 1 && d.failedLast[nameOf(j.operation.config.Name, j.scenario, j.Name)])
	})
	d.running.Go(func() {
		for _, j := range queue {
			d.Go(func() {
				defer close(j.done)
				j.outcome = d.play(j)
				if j.outcome == nil {
					d.LeaveOut(1)
				}
			})
		}
	})
}

// Go runs a function once a job is free, and does not wait for it to end.
func (d *Drill) Go(work func()) {
	release := d.Reserve()
	d.running.Go(func() {
		defer release()
		work()
	})
}

// Reserve waits until a job is free, and takes it.
func (d *Drill) Reserve() (release func()) { return d.slots.take() }

func (d *Drill) play(j *job) *result.Trial {
	label := trial.Label{Scenario: j.scenario, Variant: j.Name, Story: j.Story, Repeat: j.repeat}
	var outcome result.Trial
	switch {
	case j.isLearned():
		outcome = j.operation.clean
	case d.ctx.Err() != nil:
		return nil
	case j.Skip != "":
		outcome = result.Trial{Scenario: j.scenario, Variant: j.Name, Story: j.Story, Verdict: result.Skipped, Reason: j.Skip, Findings: []result.Finding{}}
	case d.FailedFast():
		return nil
	default:
		t := j.operation.run.Begin(d.trials, label)
		j.Play(t)
		outcome = t.Finish().Result()
		if t.Interrupted() {
			return nil
		}
	}
	outcome.Operation, outcome.Position, outcome.Write, outcome.Repeat = j.operation.config.Name, j.position, j.Write, 0
	if d.options.Repeat > 1 {
		outcome.Repeat = j.repeat
	}
	if j.Skip == "" {
		outcome.Rerun = d.rerun(outcome)
	}
	if outcome, recorded := d.RecordUnlessLate(outcome); recorded {
		return &outcome
	}
	return nil
}

// Await returns the trials of a scenario that has been started, once they have all finished.
func (d *Drill) Await(scenario string) (trials []*result.Trial, _ error) {
	for _, j := range d.jobs {
		if j.scenario != scenario {
			continue
		}
		<-j.done
		if j.outcome != nil {
			trials = append(trials, j.outcome)
		}
	}
	return trials, d.err()
}
