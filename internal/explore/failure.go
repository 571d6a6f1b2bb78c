package explore

import (
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/google/renameio/v2"

	"github.com/retrydrill/retrydrill/internal/plan"
	"github.com/retrydrill/retrydrill/internal/result"
)

// failure is a trial that did not pass, and the length of its schedule.
type failure struct {
	result.Trial
	moves int
}

// These stand for the rule of trials that broke none. Their plan is saved as it is.
const (
	inconclusive = string(result.Inconclusive)
	question     = "question"
)

// group is the failures with one cause, the shortest first.
type group struct {
	rule, cause string
	members     []failure
	// shown is the first member, shrunk if it repeats.
	shown   result.Trial
	repeats bool
}

func (g *group) brokeRule() bool { return g.members[0].Verdict == result.Fail }

// classify returns what a trial shares with those that one plan can stand for.
// Questions take the place of a cause, so that the plan which a question names asks it again.
func (s *Search) classify(t result.Trial) (rule, cause string) {
	if i := slices.IndexFunc(t.Findings, func(f result.Finding) bool { return f.Counts(s.Strict) }); i >= 0 {
		return t.Findings[i].Rule, t.Findings[i].Cause
	}
	var ids []string
	for _, q := range t.OpenQuestions() {
		ids = append(ids, q.ID)
	}
	slices.Sort(ids)
	cause = strings.Join(slices.Compact(ids), ", ")
	if t.OnlyAsks() {
		return question, cause
	}
	return inconclusive, cause
}

func (s *Search) groups() []*group {
	var groups []*group
	slices.SortStableFunc(s.failures, func(a, b failure) int { return a.moves - b.moves })
	for _, f := range s.failures {
		rule, cause := s.classify(f.Trial)
		if i := slices.IndexFunc(groups, func(g *group) bool { return g.rule == rule && g.cause == cause }); i >= 0 {
			groups[i].members = append(groups[i].members, f)
		} else {
			groups = append(groups, &group{rule: rule, cause: cause, members: []failure{f}, shown: f.Unfolded()})
		}
	}
	return groups
}

// explain runs one failure of each cause again, shrinks it and saves its plan.
func (s *Search) explain(ctx context.Context, outcome *Outcome) error {
	groups := s.groups()
	var running sync.WaitGroup
	for _, g := range groups {
		if !g.brokeRule() || ctx.Err() != nil {
			continue
		}
		running.Add(1)
		s.Go(func() {
			defer running.Done()
			_, times := s.repeat(ctx, g.shown.Variant, g.shown.Plan.Steps, g.rule, 2)
			g.repeats = times == 2
			if g.repeats {
				g.shown = s.shrink(ctx, g.shown, g.rule)
			}
		})
	}
	running.Wait()
	for _, g := range groups {
		first := g.members[0]
		path, err := s.save(g)
		if err != nil {
			return err
		}
		for _, member := range g.members {
			member.Rerun = s.Replay(path) // of the plan that stands for them all
			outcome.Failures[member.Position] = member.Trial
		}
		if !g.brokeRule() {
			continue
		}
		g.shown.Position, g.shown.Rerun = first.Position, s.Replay(path)
		note := fmt.Sprintf("%s, in %d of the schedules, is shrunk to %d steps in %s", g.rule, len(g.members), len(g.shown.Plan.Steps), path)
		if !g.repeats {
			note = fmt.Sprintf("%s in %s did not repeat when it was run again, so it depends on timing. It is saved unshrunk in %s",
				g.rule, first.Name(), path)
			g.shown.Story = "This failure did not repeat when it was run again."
		}
		if ctx.Err() != nil {
			note = fmt.Sprintf("%s is saved in %s, which the interruption may have left unshrunk", g.rule, path)
		}
		outcome.Failures[first.Position], outcome.Notes = g.shown, append(outcome.Notes, note)
	}
	return nil
}

// save names the file after the rule and the steps, so that a plan saved earlier is never replaced by another.
func (s *Search) save(g *group) (string, error) {
	p := plan.Plan{Version: plan.Version, Steps: g.shown.Plan.Steps}
	steps, err := p.YAML()
	if err != nil {
		return "", err
	}
	sum := sha256.Sum256(steps)
	path := filepath.Join(s.Dir, fmt.Sprintf("%s-%x.yaml", g.rule, sum[:3]))
	p.Story = strings.TrimSuffix(fmt.Sprintf("Found by exploring: %s, %s", g.rule, g.cause), ", ") + "."
	text, err := p.YAML()
	if err == nil {
		err = os.MkdirAll(s.Dir, 0o755)
	}
	if err == nil {
		err = renameio.WriteFile(path, text, 0o644)
	}
	if err != nil {
		return "", fmt.Errorf("saving a plan: %w", err)
	}
	return path, nil
}
