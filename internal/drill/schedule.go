package drill

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/retrydrill/retrydrill/internal/config"
	"github.com/retrydrill/retrydrill/internal/result"
	"github.com/retrydrill/retrydrill/internal/trial"
	"github.com/retrydrill/retrydrill/internal/yamlfile"
)

// Scenario is a family of trials. The first in a catalogue is Clean.
type Scenario struct {
	ID, Story string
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
	Play        func(*trial.Trial)
}

type job struct {
	*Variant
	scenario         string
	repeat, position int
	started          bool
	// outcome is valid once done is closed. It is nil if the run was stopped first.
	outcome *result.Trial
	done    chan struct{}
}

// urgency is least for the job that is to start first.
func (j *job) urgency() int {
	switch {
	case j.position == 0:
		return 0
	case j.Slow:
		return 1
	}
	return 2
}

func planScenario(plans []config.Plan) Scenario {
	return Scenario{ID: Plans, Story: "the plans that the config lists", Variants: func(*trial.Run) (variants []Variant) {
		for _, p := range plans {
			variants = append(variants, Variant{Name: p.Name, Story: p.Story, Play: func(t *trial.Trial) { t.Follow(p.Plan) }})
		}
		return variants
	}}
}

func (d *Drill) checkSelection() error {
	selection := slices.Clone(d.options.Scenarios)
	for i, selected := range selection {
		id, variant, hasVariant := strings.Cut(selected, "/")
		id, err := yamlfile.Choose(id, "scenario", append(d.Scenarios(), Specs)...)
		if err != nil {
			return fmt.Errorf("--scenario: %w", err)
		}
		if id == Plans && len(d.config.Plans) == 0 {
			return fmt.Errorf("--scenario %s: %s lists no plans", selected, d.config.Path)
		}
		selection[i] = id
		if hasVariant {
			selection[i] += "/" + variant
		}
	}
	d.options.Scenarios = selection
	return nil
}

// selected returns the variants of a scenario that were asked for.
func (d *Drill) selected(s Scenario) ([]Variant, error) {
	all := s.Variants(d.run)
	whole := len(d.options.Scenarios) == 0 || slices.Contains(d.options.Scenarios, s.ID)
	var chosen []string
	for _, selected := range d.options.Scenarios {
		name, isOurs := strings.CutPrefix(selected, s.ID+"/")
		if !isOurs {
			continue
		}
		if len(all) == 1 && all[0].Skip != "" {
			return all, nil
		}
		name, err := choose(name, s.ID, all)
		if err != nil {
			return nil, fmt.Errorf("--scenario: %w", err)
		}
		chosen = append(chosen, name)
	}
	return slices.DeleteFunc(all, func(v Variant) bool {
		if v.OnlyIfNamed {
			return !slices.Contains(chosen, v.Name)
		}
		return !whole && !slices.ContainsFunc(chosen, func(name string) bool { return config.Covers(name, v.Name) })
	}), nil
}

// choose returns the variant, or the family of them, that a name stands for. Its error lists only those that run unasked.
func choose(name, scenario string, all []Variant) (string, error) {
	var names []string
	for _, v := range all {
		if v.OnlyIfNamed && !strings.EqualFold(v.Name, strings.TrimSpace(name)) {
			continue
		}
		names = append(names, v.Name)
		if family, _, onStatement := strings.Cut(v.Name, "-statement-"); onStatement && !slices.Contains(names, family) {
			names = append(names, family)
		}
		// Only a later write or turn may have it, as a mail that follows a payment does.
		if config.Covers(name, v.Name) && !slices.Contains(names, strings.ToLower(name)) {
			names = append(names, strings.ToLower(name))
		}
	}
	return yamlfile.Choose(name, "variant of "+scenario, names...)
}

// schedule lists this shard's trials. Every shard computes the same positions, and takes every Nth.
func (d *Drill) schedule() error {
	shard, position := d.options.Shard, 0
	for _, s := range d.catalogue {
		variants, err := d.selected(s)
		if err != nil {
			return err
		}
		repeats := d.options.Repeat
		if s.ID == Clean && len(variants) == 0 {
			variants, repeats = s.Variants(d.run), 1
		}
		for i := range variants {
			for repeat := 1; repeat <= repeats; repeat++ {
				if shard.Count == 0 || position%shard.Count == shard.Index-1 {
					d.jobs = append(d.jobs, &job{Variant: &variants[i], scenario: s.ID, repeat: repeat, position: position, done: make(chan struct{})})
				}
				position++
			}
		}
	}
	d.positions = position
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
		d.console.Expect(len(queue))
	}
	slices.SortStableFunc(queue, func(a, b *job) int { return cmp.Or(a.repeat-b.repeat, a.urgency()-b.urgency()) })
	if d.options.FailFast {
		likeliestFirst(queue)
	}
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
	case j.position == 0:
		outcome = d.clean
	case d.ctx.Err() != nil:
		return nil
	case j.Skip != "":
		outcome = result.Trial{Scenario: j.scenario, Variant: j.Name, Story: j.Story, Verdict: result.Skipped, Reason: j.Skip, Findings: []result.Finding{}}
	case d.FailedFast():
		return nil
	default:
		defer d.slots.grow()
		t := d.run.Begin(d.trials, label)
		j.Play(t)
		outcome = t.Finish().Result()
		if t.Interrupted() {
			return nil
		}
	}
	outcome.Position, outcome.Write, outcome.Repeat = j.position, j.Write, 0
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
