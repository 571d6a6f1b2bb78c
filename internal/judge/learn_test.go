package judge_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/retrydrill/retrydrill/internal/history"
)

func lessonOf(text string) *Lesson {
	g, _ := readGiven(text)
	return g.learn()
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
		{"earlier kinds are optional", inferred + "clean a sends kind=customer; clean a sends", 2, "customer 0-1, payment 1-1"},
		{"distinct parts", inferred + "clean 3x a sends .part=#", 3, "payment 3-3"},
		{"a duplicate is not learnt as right", inferred + "clean 2x a sends", 1, "payment 1-1"},
		{"nor is one under random keys", inferred + "clean 2x a sends key=%#", 1, "payment 1-1"},
		{"equal parts under derived keys", inferred + "clean 2x a sends key=$OP-#", 2, "payment 2-2"},
		{"equal parts beside another", inferred + "clean 2x a sends key=%#; clean a sends key=%# .amount=$A+1", 3, "payment 3-3"},
		{"equal parts that were asked for", "given just-2; clean 2x a sends", 2, "payment 2-2"},
		{"a batch is one write", inferred + "clean a sends batch=1,1 each", 1, "payment 2-2"},
		{"a webhook's work comes on top", "given customer-first mail-on-webhook no-expect", 3, "customer 0-1, payment 1-1, mail 1-1"},
		{"at once", inferred + "clean a sends held; clean a sends kind=note; clean release", 2, "note 1-1, payment 1-1"},
		{"at once, in the other order", inferred + "clean a sends kind=note held; clean a sends; clean release", 2, "note 1-1, payment 1-1"},
		{"what is stated replaces it", "given up-to-2; clean a sends; clean a sends kind=mail", 2, "payment 1-2"},
		{"but for updates", "given up-to-2; clean a sends; clean a sends kind=capture update", 2, "payment 1-2, capture 0-1"},
	} {
		if l := lessonOf(row.story); spell(l.Expect) != row.want || len(l.Writes) != row.writes {
			t.Errorf("%s: got %d writes and %s, want %d and %s", row.name, len(l.Writes), spell(l.Expect), row.writes, row.want)
		}
	}
}

func TestLearnThatWritesGoOutAtOnceFromAHeldRun(t *testing.T) {
	inTurn, _ := readGiven("clean a sends; clean a sends kind=note")
	held, _ := readGiven("clean a sends held; clean a sends kind=note; clean release")
	op := history.Operation{ID: "op-one", Params: first}
	l := Learn(Evidence{Clean: []*history.History{inTurn.cleanRun(op)}, Held: []*history.History{held.cleanRun(op)}}, nil)
	if got := spell(l.Expect); got != "note 1-1, payment 1-1" || !beside(l.Writes, 1, 2) || !beside(l.Writes, 2, 1) {
		t.Errorf("got %s and the writes %+v", got, l.Writes)
	}
}

func TestLearnEachSetsOwnEffects(t *testing.T) {
	small, _ := readGiven("")
	large, _ := readGiven("clean a sends; clean a sends kind=review")
	run := func(g *given, params history.Params) *history.History {
		return g.cleanRun(history.Operation{ID: "op-one", Params: params})
	}
	l := Learn(Evidence{Clean: []*history.History{run(large, first), run(small, second), run(large, first)}}, nil)
	if own, others := spell(l.Expect), spell(l.sets[1].Expect); own != "payment 1-1, review 1-1" || others != "payment 1-1, review 0-1" {
		t.Errorf("the first set calls for %s, and the second for %s", own, others)
	}
	if further := spell(l.Set(run(small, changed)).Expect); further != "payment 1-1, review 0-1" {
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

func TestNotesSayWhatWasLearned(t *testing.T) {
	got := lessonOf(`given no-expect; clean a sends kind=token bare .grant=x
		clean a sends .part=1 .time=% held; clean a sends .part=2 .time=%; clean release`).Notes()
	want := []string{
		"From the clean runs, nothing in POST /token follows the operation, so its content is not checked.",
		"From the clean runs, POST /payment is checked in amount and text. Its parts are told apart by part. Other fields may differ.",
		"The writes to POST /payment go out at once, so their order is not judged.",
		"From the clean run, {payment: 2} is taken to be required, and token to be optional, as in get-or-create. " +
			"If that is wrong, list every kind under expect.",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q\nwant %q", got, want)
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
