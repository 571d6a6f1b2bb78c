package judge_test

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/retrydrill/retrydrill/internal/explain"
	"github.com/retrydrill/retrydrill/internal/result"
	"github.com/retrydrill/retrydrill/internal/story"
)

func TestFindingTellsTheStory(t *testing.T) {
	for _, row := range []struct{ story, message, observed string }{
		{"a gets; a sends key=k lost; a sends key=l", "1 operation, 2 payments",
			"Attempt 1 (worker a) committed e1, but its response was lost. Attempt 2 (worker a) came with another key and committed e2."},
		{"given keyless tool; a gets; a sends late; b gets; b sends; release", "1 operation, 2 payments",
			"Attempt 1 (worker a) was still in flight. Attempt 2 (worker b) came without a key and committed e1. " +
				"Attempt 1 (worker a) then committed e2, though it had been cut off from its sender. " +
				`The tool "pay" declares idempotentHint, so agents will feel free to repeat it.`},
		{"given clock; a gets; a sends key=k held; a killed; release lost; pass 25h; b gets; b sends key=k", "1 operation, 2 payments",
			"Attempt 1 (worker a) committed e1, but the worker was stopped before it had the response. " +
				"Attempt 2 (worker b) came with the same key 25h later and committed e2."},
		{"a gets; a sends declined; a says confirmed inferred; settled", "confirmed, with 0 of 1 payment",
			`Attempt 1 (worker a) was declined (402). The reply to delivery 1 (exit 0, no state given) means "confirmed".`},
	} {
		if got := append(explain.Conclude(story.Tell(row.story)).Findings, result.Finding{})[0]; got.Message != row.message || got.Observed != row.observed {
			t.Errorf("%s:\n got %s: %s\nwant %s: %s", row.story, got.Message, got.Observed, row.message, row.observed)
		}
	}
}

func pick(random *rand.Rand, choices ...string) string { return choices[random.IntN(len(choices))] }

// integration plays a target that makes three writes for each of two operations under random faults, and that claims
// only what it knows. It also returns how many of its writes committed more than once.
func integration(random *rand.Rand, keepsKeys bool) (text string, repeated int) {
	lines := []string{"given 3-parts clock; clean 3x a sends .part=# .ref=$OP/$TENANT", "add " + pick(random, "unrelated", "same-params", "same-id")}
	for op := 1; op <= 2; op++ {
		part, commits, state := 1, map[int]int{}, "unknown"
		for delivery := 0; delivery < 4 && state == "unknown"; delivery++ {
			worker := pick(random, "a", "b")
			lines = append(lines, fmt.Sprintf("%s gets op=%d", worker, op), pick(random, "", "pass 1h", worker+" looks stale"))
			for attempt := 0; attempt < 4 && state == "unknown"; attempt++ {
				key, outcome := fmt.Sprintf("k%d-%d", op, part), ""
				if !keepsKeys {
					key = "k#"
				}
				fault := pick(random, "", "", "", "lost", "status=502", "dropped", "unavailable", "throttled", "declined")
				switch taken := !slices.Contains([]string{"dropped", "unavailable", "throttled"}, fault); {
				case taken && keepsKeys && commits[part] > 0:
					outcome, fault = "replayed", strings.TrimPrefix(fault, "declined")
				case taken && fault != "declined":
					if commits[part]++; commits[part] == 2 {
						repeated++
					}
				}
				line := fmt.Sprintf("%s sends key=%s .part=%d .ref=$OP/$TENANT %s", worker, key, part, outcome)
				if fault == "" {
					part++
				} else {
					line += " fault=some " + fault
				}
				if lines = append(lines, line); part > 3 {
					state = "confirmed"
				} else if fault == "declined" {
					state = "failed"
				}
			}
			lines = append(lines, worker+" says "+state, fmt.Sprintf("status %s op=%d", state, op))
		}
	}
	return strings.Join(append(lines, "settled"), "; "), repeated
}

func TestCorrectIntegrationIsNeverAccused(t *testing.T) {
	for seed := range uint64(300) {
		text, _ := integration(rand.New(rand.NewPCG(seed, 0)), true)
		if j := explain.Conclude(story.Tell(text)); slices.ContainsFunc(j.Findings, violates) || j.Reason != "" {
			t.Fatalf("seed %d: %s\n%+v %s", seed, text, j.Findings, j.Reason)
		}
	}
}

func TestDuplicateIsFoundJustWhenThereIsOne(t *testing.T) {
	found := 0
	for seed := range uint64(300) {
		text, repeated := integration(rand.New(rand.NewPCG(seed, 0)), false)
		accused := slices.ContainsFunc(explain.Conclude(story.Tell(text)).Findings, func(f result.Finding) bool { return f.Rule == "duplicate-effect" && violates(f) })
		if accused != (repeated > 0) {
			t.Fatalf("seed %d: %d writes committed twice, but accused is %t: %s", seed, repeated, accused, text)
		}
		found += min(repeated, 1)
	}
	if found < 30 || found > 270 {
		t.Errorf("%d of 300 stories had a duplicate, so one side is hardly tested", found)
	}
}

// anything tells a story that no sane target would, and that may stop anywhere.
func anything(random *rand.Rand) string {
	lines := []string{
		"given " + pick(random, "", "keyless", "clock") + " " + pick(random, "", "", "once", "at-least-once", "revise") + " " + pick(random, "", "3-parts", "customer-first", "mail-on-webhook", "no-limit", "note-at-once") +
			" " + pick(random, "", "refunds", "then-refund", "findable") +
			" " + pick(random, "", "no-expect") + " " + pick(random, "", "role:payment=money role:mail=notice", "undoes:refund=payment"),
		"add " + pick(random, "unrelated", "same-params", "same-id"),
	}
	for range random.IntN(20) {
		worker, state := pick(random, "a ", "b "), pick(random, "confirmed", "failed", "pending", "unknown", "rejected", "absent")
		send := worker + "sends " + strings.Join([]string{
			pick(random, "", "", "kind=refund", "kind=mail", "kind=refund parent=e1"), pick(random, "", "key=k", "key=k#", "ignored=k"),
			pick(random, "", ".part=1", ".part=2", "bare", ".amount=1", "op=2"), pick(random, "", "lost", "at-once", "held", "late"),
			pick(random, "", "", "", "replayed", "declined", "dropped", "conflicted", "mismatched", "throttled retry-after=1", "status=500"),
		}, " ")
		get := worker + "gets " + pick(random, "", "op=2", "changed")
		lines = append(lines, pick(random, send, send, send, get, worker+"sends held; "+get+"; release",
			get+"; "+pick(random, "", send)+"; "+worker+"says "+state+pick(random, "", " inferred", " receipt=e1"),
			"status "+state+pick(random, "", " op=2", " review"),
			worker+pick(random, "looks", "killed", "paused", "hooked"), pick(random, "pass 25h", "idle", "settled")))
	}
	return strings.Join(lines, "; ")
}

func TestAnyHistoryIsJudgedAndLeftAsItWas(t *testing.T) {
	for seed := range uint64(1000) {
		text := anything(rand.New(rand.NewPCG(seed, 0)))
		h := story.Tell(text)
		j := explain.Conclude(h)
		for _, f := range j.Findings {
			readsWell(t, h, f)
		}
		for _, q := range j.Questions {
			asksWell(t, q)
		}
		shared := 0
		for _, op := range j.Operations {
			shared += len(op.Effects)
		}
		if len(j.Operations) > 0 && shared != len(h.Effects) {
			t.Errorf("%d of %d effects have an operation", shared, len(h.Effects))
		}
		if !reflect.DeepEqual(h, story.Tell(text)) || !reflect.DeepEqual(j, explain.Conclude(h)) {
			t.Error("judging changed the history, or gave another answer the second time")
		}
		if t.Failed() {
			t.Fatalf("seed %d: %s", seed, text)
		}
	}
}

// BenchmarkFlood judges histories with as many requests as a trial takes.
func BenchmarkFlood(b *testing.B) {
	for name, text := range map[string]string{
		"duplicates": "a gets; 10000x a sends key=k#; a says confirmed; settled",
		"retries":    "a gets; a says pending; 10000x a sends key=k unavailable; settled",
		"parts":      "given 3-parts no-limit; a gets; 10000x a sends key=k .part=p#; a says confirmed; settled",
		"refunds":    "given refunds; a gets; 5000x a sends; 5000x a sends kind=refund parent=e1; a says confirmed; settled",
		"equal":      "add same-params; a gets; b gets op=2; 10000x a sends; a says confirmed; settled",
	} {
		b.Run(name, func(b *testing.B) {
			h := story.Tell(text)
			for b.Loop() {
				explain.Conclude(h)
			}
		})
	}
}
