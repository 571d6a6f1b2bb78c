package learn_test

import (
	"fmt"
	"maps"
	"strings"
	"testing"

	"github.com/retrydrill/retrydrill/internal/history"
	"github.com/retrydrill/retrydrill/internal/learn"
	"github.com/retrydrill/retrydrill/internal/story"
)

func lessonOf(text string) *learn.Model {
	g, _ := story.Read(text)
	return new(g.Learn())
}

func spell(expect []history.Expectation) string {
	var kinds []string
	for _, e := range expect {
		kinds = append(kinds, fmt.Sprintf("%s %d-%d", e.Kind, e.Min, e.Max))
	}
	return strings.Join(kinds, ", ")
}

func TestLearnWhichEffectsAreCalledFor(t *testing.T) {
	const inferred = "given no-expect; "
	for _, row := range []struct {
		name, story string
		writes      int
		want        string
	}{
		{"one write", inferred, 1, "payment 1-1"},
		{"what made nothing is no write", inferred + "clean a looks; clean a sends kind=customer declined; clean a sends", 1, "payment 1-1"},
		{"every kind is required", inferred + "clean a sends kind=customer; clean a sends", 2, "customer 1-1, payment 1-1"},
		{"but for an optional one", inferred + "given role:customer=optional; clean a sends kind=customer; clean a sends", 2, "customer 0-1, payment 1-1"},
		{"unless that is all there is", inferred + "given role:payment=optional", 1, "payment 1-1"},
		{"distinct parts", inferred + "clean 3x a sends .part=#", 3, "payment 3-3"},
		{"a duplicate is not learnt as right", inferred + "clean 2x a sends", 1, "payment 1-1"},
		{"nor is one under random keys", inferred + "clean 2x a sends key=%#", 1, "payment 1-1"},
		{"equal parts under derived keys", inferred + "clean 2x a sends key=$OP-#", 2, "payment 2-2"},
		{"equal parts beside another", inferred + "clean 2x a sends key=%#; clean a sends key=%# .amount=$A+1", 3, "payment 3-3"},
		{"equal parts that were asked for", "given just-2; clean 2x a sends", 2, "payment 2-2"},
		{"a batch is one write", inferred + "clean a sends batch=1,1 each", 1, "payment 2-2"},
		{"a webhook's work comes on top", "given customer-first mail-on-webhook no-expect", 3, "customer 1-1, payment 1-1, mail 1-1"},
		{"at once", inferred + "clean a sends held; clean a sends kind=note; clean release", 2, "note 1-1, payment 1-1"},
		{"at once, in the other order", inferred + "clean a sends kind=note held; clean a sends; clean release", 2, "note 1-1, payment 1-1"},
		{"what is stated replaces its own kind", "given up-to-2; clean a sends; clean a sends kind=mail", 2, "payment 1-2, mail 1-1"},
	} {
		if l := lessonOf(row.story); spell(l.Expect) != row.want || len(l.Writes) != row.writes {
			t.Errorf("%s: got %d writes and %s, want %d and %s", row.name, len(l.Writes), spell(l.Expect), row.writes, row.want)
		}
	}
}

func TestLearnThatWritesGoOutAtOnceFromAHeldRun(t *testing.T) {
	inTurn, _ := story.Read("clean a sends; clean a sends kind=note")
	held, _ := story.Read("clean a sends held; clean a sends kind=note; clean release")
	op := history.Operation{ID: "op-one", Params: story.First}
	l := learn.Learn(learn.Evidence{Clean: []*history.History{inTurn.CleanRun(op)}, Held: []*history.History{held.CleanRun(op)}}, nil)
	if got := spell(l.Expect); got != "note 1-1, payment 1-1" || !l.Beside(1, 2) || !l.Beside(2, 1) {
		t.Errorf("got %s and the writes %+v", got, l.Writes)
	}
}

func TestLearnEachSetsOwnEffects(t *testing.T) {
	small, _ := story.Read("")
	large, _ := story.Read("clean a sends; clean a sends kind=review")
	run := func(g *story.Given, params history.Params) *history.History {
		return g.CleanRun(history.Operation{ID: "op-one", Params: params})
	}
	l := learn.Learn(learn.Evidence{Clean: []*history.History{run(large, story.First), run(small, story.Second), run(large, story.First)}}, nil)
	if own, others := spell(l.Expect), spell(l.Sets[1].Expect); own != "payment 1-1, review 1-1" || others != "payment 1-1, review 0-1" {
		t.Errorf("the first set calls for %s, and the second for %s", own, others)
	}
	if further := spell(l.Set(run(small, story.Changed)).Expect); further != "payment 1-1, review 0-1" {
		t.Errorf("a further set calls for %s", further)
	}
}

func TestLearnReplacesTheOperationsTexts(t *testing.T) {
	got := lessonOf("clean a sends .ref=x/$OP .to=$EMAIL .note=CHANGED~FIRST~order-FIRST").Writes[0].Params
	want := map[string]string{
		"amount": "4523", "text": "${DRILL_TEXT}", "ref": "x/${DRILL_OP}", "to": "${DRILL_EMAIL}", "note": "CHANGED FIRST ${DRILL_TEXT}",
	}
	if !maps.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestSendsParams(t *testing.T) {
	for value, want := range map[string]bool{
		"Re:~$TEXT": true, "$A": true, "$A*3": true, "You~owe~$A/100~EUR~since~100%": true, "digest$A": true,
		"$OP": false, "$OP-%": false, "$EMAIL": false, "4523": false, "%": false,
	} {
		if lessonOf("clean a sends bare .field="+value).SendsParams != want {
			t.Errorf("with %q, SendsParams is %t", value, !want)
		}
	}
}

// BenchmarkLearn reads clean runs that make very many effects.
func BenchmarkLearn(b *testing.B) {
	for name, text := range map[string]string{
		"parts":   "given no-expect; clean 100x a sends key=$OP-# .part=# .time=%#",
		"batch":   "given no-expect; clean a sends each batch=1" + strings.Repeat(",1", 999),
		"repeats": "given no-expect; clean 10000x a sends",
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				lessonOf(text)
			}
		})
	}
}
