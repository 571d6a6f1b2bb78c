package composed

import (
	"cmp"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/retrydrill/retrydrill/internal/need"
	"github.com/retrydrill/retrydrill/internal/result"
)

var integrations = flag.Int("integrations", 0, "how many integrations to compose, in place of the quick sample")

const (
	seeds = 3
	// mostRounds bounds how often a user answers all questions and runs again.
	mostRounds = 4
	// The quick sample has the first integrations with few writes, since the time grows steeply with their number.
	sampleSize, sampleWrites = 6, 2
)

// counts are the figures that a test logs.
type counts struct {
	mu     sync.Mutex
	byName map[string]int
}

func (c *counts) add(name string, n int) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.byName[name] += n
}

// subject is one integration under test.
type subject struct {
	*testing.T
	integration
	*counts
	n int
	// tried has the ids of the questions that have been answered both ways.
	tried map[string]bool
	// played remembers each run by its seed and settings, which decide it.
	played map[string]outcome
}

func randomFor(n int) *rand.Rand { return rand.New(rand.NewPCG(uint64(n), 0)) }

// chosen returns the numbers of the integrations to test.
func chosen() (numbers []int) {
	for n := 0; len(numbers) < cmp.Or(*integrations, sampleSize); n++ {
		if *integrations > 0 || compose(randomFor(n)).writesFrom(0) <= sampleWrites {
			numbers = append(numbers, n)
		}
	}
	return numbers
}

// seedsTried is 1 for the quick sample.
func seedsTried() int {
	if *integrations == 0 {
		return 1
	}
	return seeds
}

// forEach runs a subtest for each integration, which its number selects: -run 'Accused/^17$' -integrations 18.
func forEach(t *testing.T, test func(*subject, *rand.Rand)) {
	need.Time(t)
	t.Parallel()
	c := &counts{byName: map[string]int{}}
	t.Cleanup(func() {
		for _, name := range slices.Sorted(maps.Keys(c.byName)) {
			t.Logf("%7d %s", c.byName[name], name)
		}
	})
	for _, n := range chosen() {
		t.Run(strconv.Itoa(n), func(t *testing.T) {
			t.Parallel()
			random := randomFor(n)
			c.add("integrations", 1)
			test(&subject{t, compose(random), c, n, map[string]bool{}, map[string]outcome{}}, random)
		})
	}
}

// fail counts what went wrong, and ends the subtest.
func (s *subject) fail(what string, seed int, detail any) {
	s.Helper()
	s.add(what, 1)
	s.Fatalf("%s, seed %d: %v\n%s", what, seed, detail, s.integration)
}

func (s *subject) play(stated settings, seed int, only ...string) outcome {
	key := fmt.Sprint(seed, stated, only)
	if s.played[key] == nil {
		s.played[key] = play(s, s.integration, stated, int64(s.n*seeds+seed), only)
		s.add("trials", len(s.played[key]))
	}
	return s.played[key]
}

// answer pastes one answer, learns again, and repeats the trials that asked. The question must be gone.
func (s *subject) answer(stated settings, seed int, q result.Question, answer result.Answer) outcome {
	o := s.play(stated.with(s, answer), seed, s.play(stated, seed).asking(q)...)
	if o.asking(q) != nil {
		s.fail("questions that came back", seed, fmt.Sprintf("%s after %s", q.ID, answer.Lines))
	}
	return o
}

// answerBothWays requires each new question of a run to go away with either answer.
func (s *subject) answerBothWays(stated settings, seed int, o outcome) {
	for _, q := range o.questions() {
		if !s.tried[q.ID] {
			s.tried[q.ID] = true
			topic, _, _ := strings.Cut(q.ID, ":")
			s.add("questions answered both ways", 1)
			s.add("questions answered both ways: "+topic, 1)
			s.answer(stated, seed, q, q.Harmless)
			s.answer(stated, seed, q, q.Harmful)
		}
	}
}

func TestNoCorrectIntegrationIsAccused(t *testing.T) {
	forEach(t, func(s *subject, _ *rand.Rand) {
		s.add("accused", 0)
		for seed := range seedsTried() {
			s.answerUntilItPasses(seed)
		}
		if len(s.tried) > 0 {
			s.add("asked", 1)
			s.add(fmt.Sprintf("asked, contract with facts: %t", s.statesFacts), 1)
		}
	})
}

// answerUntilItPasses gives the harmless answers, round by round. No round may have a violation.
func (s *subject) answerUntilItPasses(seed int) {
	stated := s.settings()
	for round := 0; ; round++ {
		o := s.play(stated, seed)
		for _, v := range o {
			if v.Verdict == result.Fail {
				s.fail("accused", seed, fmt.Sprintf("round %d, %s", round, v))
			}
			if v.Verdict != result.Pass && (len(v.questions) == 0 || round == mostRounds) {
				s.fail("left inconclusive", seed, v)
			}
		}
		asked := o.questions()
		if len(asked) == 0 {
			return
		}
		s.answerBothWays(stated, seed, o)
		for _, q := range asked {
			stated = stated.with(s, q.Harmless)
		}
	}
}

func TestEveryDefectIsFoundUnderEverySeed(t *testing.T) {
	forEach(t, func(s *subject, random *rand.Rand) {
		s.integration = plant(s.integration, random)
		s.add("missed", 0)
		stated, rule, how := s.settings(), rules[s.defect], "violations outright"
		var first outcome
		for seed := range seedsTried() {
			o := s.play(stated, seed)
			if seed == 0 {
				first = o
			}
			switch {
			case o.shows(rule):
			case !slices.ContainsFunc(o.questions(), func(q result.Question) bool { return s.answer(stated, seed, q, q.Harmful).shows(rule) }):
				s.fail("missed", seed, "no "+rule)
			case !s.mayBeAsked():
				s.fail("only asked about", seed, "no "+rule)
			default:
				how = "questions first"
			}
			if !slices.Equal(o.failed(), first.failed()) {
				s.fail("dependent on the seed", seed, fmt.Sprintf("%v fail, and under the first seed %v", o.only(first), first.only(o)))
			}
			s.answerBothWays(stated, seed, o)
		}
		s.add(how, 1)
		s.add(fmt.Sprintf("%s: %s", how, s.defect), 1)
	})
}
