package reports

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/retrydrill/retrydrill/internal/problem"
	"github.com/retrydrill/retrydrill/internal/result"
)

type shard struct {
	dir string
	*result.Report
}

// Merge joins the shards of one run, given in any order, into the report of the whole run.
// That began with the earliest shard and took as long as the slowest.
func Merge(dirs []string) (*Report, error) {
	if len(dirs) == 0 {
		return nil, errors.New("no shards to merge; name the folder of each")
	}
	shards := make([]shard, len(dirs))
	for i, dir := range dirs {
		r, err := Read(dir)
		if err != nil {
			return nil, err
		}
		shards[i] = shard{dir, r}
		if err := cmp.Or(shards[i].finished(), shards[i].matches(shards[0])); err != nil {
			return nil, err
		}
	}
	slices.SortStableFunc(shards, func(a, b shard) int { return cmp.Compare(a.Run.Shard.Index, b.Run.Shard.Index) })
	if err := everyShardOnce(shards); err != nil {
		return nil, err
	}

	merged := *shards[0].Report
	for _, s := range shards[1:] {
		merged.Trials = append(merged.Trials, s.Trials...)
		for _, note := range s.Notes {
			if !slices.Contains(merged.Notes, note) {
				merged.Notes = append(merged.Notes, note)
			}
		}
		merged.Model = cmp.Or(merged.Model, s.Model) // every shard learns it from clean runs of its own
		merged.NotRun += s.NotRun
		merged.Run.WarmStarts += s.Run.WarmStarts
		merged.Run.FailFast = merged.Run.FailFast || s.Run.FailFast
		merged.Run.Ms = max(merged.Run.Ms, s.Run.Ms)
		if s.Run.Started.Before(merged.Run.Started) {
			merged.Run.Started = s.Run.Started
		}
	}
	slices.SortStableFunc(merged.Trials, func(a, b result.Trial) int { return cmp.Compare(a.Position, b.Position) })
	if err := everyTrialOnce(merged.Trials, shards); err != nil {
		return nil, err
	}
	merged.Run.Shard, merged.Problems = result.Shard{}, problem.List(&merged)
	merged.Conclude()
	return &merged, nil
}

func (s shard) finished() error {
	part := s.Run.Shard
	switch {
	case s.Error != "":
		return fmt.Errorf("the shard in %s did not finish, so run it again: %s", s.dir, s.Error)
	case s.NotRun > 0 && !slices.ContainsFunc(s.Trials, func(t result.Trial) bool { return t.Verdict == result.Fail }):
		return fmt.Errorf("the shard in %s left trials out, but lists no failure that stopped it; run it again", s.dir)
	case part.Count == 0:
		return fmt.Errorf("%s holds a whole run, not a shard; merge takes the output of run --shard I/N", s.dir)
	case part.Index < 1 || part.Index > part.Count:
		return fmt.Errorf("%s claims to be shard %d/%d, which cannot be", s.dir, part.Index, part.Count)
	}
	return nil
}

func (s shard) matches(first shard) error {
	a, b := first.Run, s.Run
	for _, field := range []struct{ name, a, b string }{
		{"retrydrill version", a.Tool, b.Tool},
		{"--operation selection", strings.Join(a.Operations, ", "), strings.Join(b.Operations, ", ")},
		{"baseline", cmp.Or(a.Baseline, "none"), cmp.Or(b.Baseline, "none")},
		{"config (digest)", a.Digest, b.Digest},
		{"shard count", strconv.Itoa(a.Shard.Count), strconv.Itoa(b.Shard.Count)},
		{"--seed", strconv.FormatInt(a.Seed, 10), strconv.FormatInt(b.Seed, 10)},
		{"--repeat", strconv.Itoa(a.Repeat), strconv.Itoa(b.Repeat)},
		{"--strict", strconv.FormatBool(a.Strict), strconv.FormatBool(b.Strict)},
		{"--scenario selection", selection(a), selection(b)},
		{"number of trials", strconv.Itoa(a.Shard.Trials), strconv.Itoa(b.Shard.Trials)},
	} {
		if field.a != field.b {
			return fmt.Errorf("mismatched shards: the %s is %s in %s but %s in %s; run every shard with the same retrydrill, config and flags",
				field.name, field.a, first.dir, field.b, s.dir)
		}
	}
	return nil
}

func selection(run result.Run) string {
	return cmp.Or(strings.Join(slices.Compact(slices.Sorted(slices.Values(run.Scenarios))), ", "), "all")
}

// everyShardOnce takes shards in the order of their indexes.
func everyShardOnce(shards []shard) error {
	count := shards[0].Run.Shard.Count
	given := map[int]string{}
	for _, s := range shards {
		index := s.Run.Shard.Index
		if dir, ok := given[index]; ok {
			return fmt.Errorf("shard %d/%d is given twice: in %s and in %s", index, count, dir, s.dir)
		}
		given[index] = s.dir
	}
	const named = 10
	var missing []string
	for index := 1; index <= count && len(missing) < named; index++ {
		if _, ok := given[index]; !ok {
			missing = append(missing, fmt.Sprintf("%d/%d", index, count))
		}
	}
	if len(missing) > 0 {
		return fmt.Errorf("missing shard %s: only %d of %d were given", strings.Join(missing, ", "), len(given), count)
	}
	return nil
}

// everyTrialOnce takes trials in the order of their positions, and shards in that of their indexes. A shard may lack
// as many trials as it says that --fail-fast left out. Users' specs come after the total and are no part of it:
// they run in the first shard, and the others do not know of them.
func everyTrialOnce(trials []result.Trial, shards []shard) error {
	total := shards[0].Run.Shard.Trials
	listed := map[int]string{}
	for _, t := range trials {
		switch other, taken := listed[t.Position]; {
		case t.Scenario == "spec" && t.Position >= total:
		case t.Position < 0 || t.Position >= total:
			return fmt.Errorf("trial %s has position %d, outside a run of %d trials", t.Name(), t.Position, total)
		case taken:
			return fmt.Errorf("position %d is taken twice, by %s and by %s", t.Position, other, t.Name())
		default:
			listed[t.Position] = t.Name()
		}
	}
	missing := make([]int, len(shards))
	for position := range total {
		if _, ok := listed[position]; ok {
			continue
		}
		owner := position % len(shards)
		missing[owner]++
		if missing[owner] > shards[owner].NotRun {
			return fmt.Errorf("the trial at position %d is missing: no shard lists it", position)
		}
	}
	return nil
}
