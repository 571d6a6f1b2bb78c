package reports

import (
	"testing"

	. "github.com/onsi/gomega"

	"github.com/retrydrill/retrydrill/internal/result"
)

func threeShards() []*result.Report {
	var shards []*result.Report
	for index := range 3 {
		whole := mixed()
		s := *whole
		s.Trials, s.Run.Shard = nil, result.Shard{Index: index + 1, Count: 3, Trials: len(whole.Trials)}
		for i := index; i < len(whole.Trials); i += 3 {
			s.Trials = append(s.Trials, whole.Trials[i])
		}
		s.Conclude()
		shards = append(shards, &s)
	}
	return shards
}

func merged(t *testing.T, shards ...*result.Report) (*result.Report, error) {
	var dirs []string
	for _, s := range shards {
		dirs = append(dirs, written(t, s))
	}
	return Merge(dirs)
}

func TestMergedShardsEqualOneRun(t *testing.T) {
	g := NewWithT(t)
	s := threeShards()
	g.Expect(s[0].Verdict).To(Equal(result.Pass), "the verdict has to come from the other shards")
	g.Expect(merged(t, s[2], s[0], s[1])).To(Equal(mixed()))
}

func TestAShardMayBeEmpty(t *testing.T) {
	first, second := reportOf(mixed().Trials[0]), reportOf()
	first.Run.Shard, second.Run.Shard = result.Shard{Index: 1, Count: 2, Trials: 1}, result.Shard{Index: 2, Count: 2, Trials: 1}
	first.Run.Scenarios, second.Run.Scenarios = []string{"clean", "outage"}, []string{"outage", "clean"}
	NewWithT(t).Expect(merged(t, first, second)).To(HaveField("Trials", HaveLen(1)))
}

func TestMergeRefusesAShardThatDoesNotFit(t *testing.T) {
	for want, spoil := range map[string]func(*result.Report){
		"config (digest) is abc":    func(r *result.Report) { r.Run.Digest = "def" },
		"--seed is 0":               func(r *result.Report) { r.Run.Seed = 7 },
		"--repeat is 1":             func(r *result.Report) { r.Run.Repeat = 2 },
		"--strict is false":         func(r *result.Report) { r.Run.Strict = true },
		"selection is all":          func(r *result.Report) { r.Run.Scenarios = []string{"outage"} },
		"retrydrill version is v1":  func(r *result.Report) { r.Run.Tool = "v2" },
		"shard count is 3":          func(r *result.Report) { r.Run.Shard.Count = 4 },
		"number of trials is 8":     func(r *result.Report) { r.Run.Shard.Trials = 9 },
		"run it again: interrupted": func(r *result.Report) { r.Error = "interrupted" },
		"a whole run, not a shard":  func(r *result.Report) { r.Run.Shard = result.Shard{} },
		"shard 4/3":                 func(r *result.Report) { r.Run.Shard.Index = 4 },
		"shard 1/3 is given twice":  func(r *result.Report) { r.Run.Shard.Index = 1 },
		"position 1 is missing":     func(r *result.Report) { r.Trials = r.Trials[1:] },
		"position 7 is missing":     func(r *result.Report) { r.Trials = r.Trials[:2] },
		"position 0 is taken twice": func(r *result.Report) { r.Trials[0].Position = 0 },
		"outside a run of 8 trials": func(r *result.Report) { r.Trials[2].Scenario, r.Trials[2].Position = "outage", 8 },
	} {
		s := threeShards()
		spoil(s[1])
		NewWithT(t).Expect(merged(t, s...)).Error().To(MatchError(ContainSubstring(want)))
	}
}

func TestMergeNamesMissingShards(t *testing.T) {
	g := NewWithT(t)
	g.Expect(merged(t, threeShards()[1])).Error().To(MatchError(ContainSubstring("missing shard 1/3, 3/3")))
	g.Expect(merged(t)).Error().To(MatchError(ContainSubstring("no shards")))
}

func TestMergeTakesSpecsAfterTheCatalogue(t *testing.T) {
	g, s := NewWithT(t), threeShards()
	s[0].Trials = append(s[0].Trials, result.Trial{Scenario: "spec", Variant: "mine", Position: 9, Verdict: result.Fail})
	whole, err := merged(t, s...)
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(whole.Trials).To(HaveLen(9))
	g.Expect(whole.Trials[8].Name()).To(Equal("spec/mine"))

	s[1].Trials = s[1].Trials[:2]
	g.Expect(merged(t, s...)).Error().To(MatchError(ContainSubstring("position 7 is missing")), "a spec does not stand in for a lost trial")
}

func TestMergeKeepsEachNoteOnce(t *testing.T) {
	s := threeShards()
	s[0].Notes, s[2].Notes = []string{"of all", "of the first"}, []string{"of the third", "of all"}
	NewWithT(t).Expect(merged(t, s...)).To(HaveField("Notes", HaveExactElements("of all", "of the first", "of the third")))
}

func TestMergeCountsWhatFailFastLeftOut(t *testing.T) {
	g, s := NewWithT(t), threeShards()
	stop := func(shard *result.Report) {
		shard.Run.FailFast, shard.NotRun, shard.Trials = true, len(shard.Trials)-1, shard.Trials[:1]
		shard.Trials[0].Verdict = result.Fail
	}
	stop(s[1])
	stop(s[2])
	g.Expect(merged(t, s...)).To(And(
		HaveField("NotRun", 3), HaveField("Trials", HaveLen(5)), HaveField("Verdict", result.Fail), HaveField("Run.FailFast", true),
	))

	s[0].Trials = s[0].Trials[:2]
	s[1].NotRun++
	g.Expect(merged(t, s...)).Error().To(MatchError(ContainSubstring("position 6 is missing")), "one shard's stop does not excuse another")
	s[1].Trials[0].Verdict = result.Pass
	g.Expect(merged(t, s...)).Error().To(MatchError(ContainSubstring("lists no failure that stopped it")))
}
