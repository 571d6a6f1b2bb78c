package explore

import (
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/retrydrill/retrydrill/internal/config"
	"github.com/retrydrill/retrydrill/internal/history"
	"github.com/retrydrill/retrydrill/internal/learn"
	"github.com/retrydrill/retrydrill/internal/plan"
	"github.com/retrydrill/retrydrill/internal/trial"
)

// unopened is a run that can say which moves there are, and starts nothing.
func unopened(t *testing.T) *trial.Run {
	t.Helper()
	path := filepath.Join(t.TempDir(), "retrydrill.yaml")
	text := "version: 1\ndestination: stripe-v1\ntarget: {deliver: pay, recover: reconcile, clock: offset}\n"
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
	c, err := config.Load(path)
	if err != nil {
		t.Fatal(err)
	}
	return &trial.Run{Config: c, Known: trial.Known{Model: learn.Model{Learned: history.Learned{Writes: make([]history.CleanWrite, 1)}}}}
}

func allMoves(run *trial.Run) []move {
	return slices.Concat(writeMoves(run), lookupMoves(), betweenMoves(run))
}

func scheduleOf(run *trial.Run, names string) (s schedule) {
	moves := allMoves(run)
	for name := range strings.SplitSeq(names, "+") {
		s = append(s, moves[slices.IndexFunc(moves, func(m move) bool { return m.name == name })])
	}
	return s
}

func attempt(outcome history.Outcome, fault string) history.Request {
	return history.Request{Write: 1, Call: history.Call{Class: history.Write}, Outcome: outcome, Fault: fault}
}

func TestAScheduleGrowsOnlyByWhatTheTargetReallySent(t *testing.T) {
	run, lost := unopened(t), attempt(history.Committed, "reset")
	lookup := history.Request{Call: history.Call{Class: history.Lookup}}
	for story, c := range map[string]struct {
		requests    []history.Request
		with, apart []string
	}{
		"no retry":           {[]history.Request{lost}, []string{"reset+recover"}, []string{"reset+throttle", "reset+lookup-reset"}},
		"a retry, replayed":  {[]history.Request{lost, attempt(history.Replayed, "")}, []string{"reset+throttle"}, []string{"reset+decline", "reset+hang"}},
		"a retry, committed": {[]history.Request{lost, attempt(history.Committed, "")}, []string{"reset+decline"}, []string{"reset+lookup-reset"}},
		"a look-up after":    {[]history.Request{lost, lookup}, []string{"reset+lookup-reset"}, []string{"reset+throttle"}},
		"a look-up before":   {[]history.Request{lookup, lost}, nil, []string{"reset+lookup-reset"}},
	} {
		longer, _ := extend(run, scheduleOf(run, "reset"), &history.History{Requests: c.requests})
		for _, name := range slices.Concat(c.with, c.apart) {
			got := slices.ContainsFunc(longer, func(s schedule) bool { return s.String() == name })
			if want := slices.Contains(c.with, name); got != want {
				t.Errorf("%s: %s is tried: %v, want %v", story, name, got, want)
			}
		}
	}
}

func TestSchedulesAgainstWhichNothingIsSafeAreLeftOut(t *testing.T) {
	run := unopened(t)
	for names, want := range map[string]bool{
		"reset+expiry": true, "late+throttle": true, "pause+expiry": true,
		"late+expiry": false, "decline+race-after-key": false, "pause+later": false, "reset-throughout+lookups-down": false,
	} {
		if got := scheduleOf(run, names).fair(false); got != want {
			t.Errorf("%s is fair: %v, want %v", names, got, want)
		}
	}
}

func TestEveryPairOfMovesMakesAPlanThatLoads(t *testing.T) {
	moves := allMoves(unopened(t))
	for _, first := range moves {
		for _, second := range moves {
			if s := (schedule{first, second}); !valid(s.plan().Steps) {
				t.Errorf("%s gives %+v", s, s.plan().Steps)
			}
		}
	}
}

func TestOnlyAFaultOnTheCleanRunsOwnWriteMustFire(t *testing.T) {
	run := unopened(t)
	for names, want := range map[string][]plan.Step{
		"reset+throttle": {{Fault: plan.Reset}, {Fault: plan.Throttle}, {Deliver: "a"}, {Retry: "a"}},
		"again+reset":    {{Deliver: "a"}, {Fault: plan.Reset, Optional: true}, {Deliver: "a"}},
	} {
		if got := scheduleOf(run, names).plan().Steps; !reflect.DeepEqual(got, want) {
			t.Errorf("%s gives %+v, want %+v", names, got, want)
		}
	}
}

func TestShrinkingOffersOnlyPlansThatMakeSense(t *testing.T) {
	lasting, deliver, kill := plan.Step{Fault: plan.Reset, Throughout: true}, plan.Step{Deliver: "a"}, plan.Step{Kill: "a"}
	want := [][]plan.Step{{deliver, kill}, {lasting, deliver}, {{Fault: plan.Reset}, deliver, kill}}
	if got := simpler([]plan.Step{lasting, deliver, kill}); !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestStatementsBeginSchedules(t *testing.T) {
	run := unopened(t)
	run.Known.Store.Points = []learn.Point{{}, {Races: true}, {Commits: true, Serializes: true}, {Races: true, Commits: true, Stalled: 1}}
	singles, _ := extend(run, nil, &history.History{})
	var names []string
	for _, s := range singles {
		if s[0].step.OnStatement() && valid(s.plan().Steps) {
			names = append(names, s.String())
		}
	}
	want := []string{"race-statement@2", "close-statement@3", "serialization-failure@3", "kill-before-statement@3", "kill-after-statement@3"}
	if !slices.Equal(names, want) {
		t.Errorf("got %q, want %q", names, want)
	}
	pairs, _ := extend(run, scheduleOf(run, "reset"), &history.History{})
	if slices.ContainsFunc(pairs, func(s schedule) bool { return s[len(s)-1].step.OnStatement() }) {
		t.Errorf("a statement follows another fault in %v", pairs)
	}
}
