package trial

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/retrydrill/retrydrill/internal/aim"
	"github.com/retrydrill/retrydrill/internal/diagnose"
	"github.com/retrydrill/retrydrill/internal/history"
	"github.com/retrydrill/retrydrill/internal/learn"
	"github.com/retrydrill/retrydrill/internal/peer"
	"github.com/retrydrill/retrydrill/internal/plan"
	"github.com/retrydrill/retrydrill/internal/result"
)

// Learning says how the runs without faults are made.
type Learning struct {
	// Story is that of the clean trial.
	Story string
	// OnlyClean says that no trial with a fault will follow. One run then does, unless it makes several effects.
	OnlyClean bool
	// Jobs is how many runs may go on at once.
	Jobs int
}

// Clean makes the runs without faults, keeps what they show, and returns the first as the clean trial.
// The error says why no other trial can be run; the trial is then the run that shows it.
func (r *Run) Clean(ctx context.Context, learning Learning) (result.Trial, error) {
	first := r.playFirst(ctx, Label{Scenario: "clean", Story: learning.Story})
	if first.err != nil {
		return first.concluded(), first.err
	}
	evidence := learn.Evidence{Clean: []*history.History{first.history}}
	if err := r.learn(first, evidence); err != nil {
		return result.Trial{}, err
	}
	store := learn.StoreEvidence{Clean: evidence.Clean}
	if !learning.OnlyClean || len(first.history.Committed())+len(first.history.Presumed()) > 1 {
		further, held := r.playFurther(ctx, learning, first.history, r.surveyStore(ctx, first.history, &store))
		// The last of those started warm. If it differs from the first, that may be the reason.
		if last := further[len(further)-1]; r.target.Warm.Forks() > 0 && ctx.Err() == nil && (last.err != nil || !alike(first.history, last.history)) {
			r.target.Warm.TurnOff()
			further, held = r.playFurther(ctx, learning, first.history, r.surveyStore(ctx, first.history, &store))
		}
		for _, run := range further {
			if run.err != nil {
				return run.concluded(), run.err
			}
			evidence.Clean = append(evidence.Clean, run.history)
		}
		evidence.Held, store.Clean = held, []*history.History{first.history, further[len(further)-1].history}
		if err := r.learn(first, evidence); err != nil {
			return result.Trial{}, err
		}
		r.Known.Later = further[0].later
	} else {
		r.target.Warm.TurnOff() // no run has tried it
	}
	h := first.current.record.Final()
	h.Setting.Learned = r.Known.Learned
	if !r.inTime(func() { aim.NumberAll(h) }) {
		return result.Trial{}, errOverdue
	}
	if len(store.Clean) > 1 {
		r.Known.LearnStore(store)
	}
	clean := first.concluded()
	if first.Interrupted() {
		return clean, errOverdue
	}
	return clean, nil
}

// learn keeps what some evidence shows.
func (r *Run) learn(first *cleanRun, evidence learn.Evidence) error {
	known, ended := inTimeFor(r, func() Known { return first.learn(evidence) })
	if !ended {
		return errOverdue
	}
	r.Known = known
	return nil
}

// playFurther makes the clean runs after the first, those that hold a write, and other work. They go on side by side,
// but for the first set's second run: that comes last, so that a time in whole seconds shows as changing.
func (r *Run) playFurther(ctx context.Context, learning Learning, first *history.History, work []func()) (clean []*cleanRun, held []*history.History) {
	sets, holds := r.sets.Learned()[1:], r.writesToHold(first)
	clean, held = make([]*cleanRun, len(sets)), make([]*history.History, len(holds))
	play := func(i, repeat int) {
		label := Label{Scenario: "clean", Variant: fmt.Sprint("run-", i+2), Repeat: repeat, Story: learning.Story}
		clean[i] = r.playClean(ctx, label, try{operation: history.Operation{Params: sets[i]}, learnsLater: i == 0, cold: i < len(sets)-1})
	}
	var cold []func()
	for i := range len(sets) - 1 {
		cold = append(cold, func() { play(i, 0) })
	}
	for i, write := range holds {
		work = append(work, func() { held[i] = r.playHeld(ctx, write, first) })
	}
	for i, job := range work {
		work[i] = func() {
			r.target.Warm.Await(ctx)
			job()
		}
	}
	sideBySide(learning.Jobs, append(cold, work...))
	r.target.Warm.Await(ctx)

	for i := range sets {
		if clean[i] == nil {
			play(i, 0)
		}
		// A run that failed gets another try, alone: it may have met the others in something that they share.
		if clean[i].err != nil && ctx.Err() == nil {
			play(i, 1)
		}
		if clean[i].err != nil {
			return clean[:i+1], nil
		}
	}
	return clean, held
}

// alike reports whether two clean runs made the same writes and effects, and ended alike.
func alike(a, b *history.History) bool {
	outline := func(h *history.History) []string {
		all := []string{string(h.LastClaim(1).State)}
		for _, e := range h.Effects {
			all = append(all, e.Kind)
		}
		for _, r := range h.Requests {
			if r.Class == history.Write {
				all = append(all, r.Route+string(r.Outcome))
			}
		}
		return slices.Sorted(slices.Values(all))
	}
	return slices.Equal(outline(a), outline(b))
}

func sideBySide(jobs int, work []func()) {
	var running sync.WaitGroup
	slots := make(chan struct{}, max(jobs, 1))
	for _, job := range work {
		slots <- struct{}{}
		running.Go(func() {
			defer func() { <-slots }()
			job()
		})
	}
	running.Wait()
}

// cleanRun is one delivery without faults, settled and closed.
type cleanRun struct {
	*Trial
	// history is redacted, as a trial's is when it is judged.
	history *history.History
	// err says why nothing can be learned from it.
	err            error
	leavesChildren bool
	events         []peer.Event
	realTimers     string
	later          []aim.Later
	// foundServer is set if it showed that a role listens, for which it had not waited.
	foundServer bool
	// needsPayer is set if the target asked its customer to pay something, and nobody did.
	needsPayer bool
}

// playClean makes a clean run. What the operation leaves out is as in any trial: new ids, and the first parameter set.
func (r *Run) playClean(ctx context.Context, label Label, try try, before ...plan.Step) *cleanRun {
	run := &cleanRun{Trial: r.Begin(ctx, label)}
	try.clean = true
	run.try = try
	run.Follow(&plan.Plan{Steps: append(before, plan.Step{Deliver: "a"})})
	d := run.driver()
	d.settle()
	d.askAboutStrangers()
	run.leavesChildren, run.events = d.workers.haveChildren(), d.events(none)
	run.foundServer, run.needsPayer = d.learnListening(), d.invitationIsOpen()
	if run.realTimers = d.realTimers(); try.learnsLater {
		run.later = d.learnLater()
	}
	d.close()
	if ctx.Err() != nil {
		d.record.Fail(ctx.Err())
	}
	var ended bool
	if run.history, ended = inTimeFor(r, d.stored); !ended {
		run.history, run.err = &history.History{}, errOverdue
		return run
	}
	if !d.record.Failed() {
		if err := diagnose.Unusable(run.history, r.Config, r.Known.Learned); err != nil {
			d.record.Fail(d.workers.all[len(d.workers.all)-1].Blame(err))
			run.history = d.stored()
		}
	}
	if d.record.Failed() {
		run.err = errors.New(run.concluded().Reason)
		for _, stray := range diagnose.Strays(run.history) { // a worker may have died of one
			if !strings.Contains(run.err.Error(), stray) {
				run.err = fmt.Errorf("%w\n%s", run.err, stray)
			}
		}
	}
	return run
}

// learnListening looks for a server that the config does not show. If the operation was not taken, that may be
// because the server is still starting.
func (d *driver) learnListening() bool {
	turnedAway := d.shows(func(h *history.History) bool {
		state := h.LastReply(1).State
		return state != history.Confirmed && state != history.Pending
	})
	w := d.workers.named("a")
	return w != nil && w.LearnListening(d.ctx, turnedAway)
}

func (run *cleanRun) concluded() result.Trial {
	run.conclude()
	return run.outcome.trial
}
