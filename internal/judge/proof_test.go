package judge_test

import (
	"strings"
	"testing"

	"github.com/retrydrill/retrydrill/internal/explain"
	"github.com/retrydrill/retrydrill/internal/history"
	"github.com/retrydrill/retrydrill/internal/result"
)

// heldRequest is a history in which a request of worker a is held, and then these things happen:
// "left" for the sender's hanging up, or a kind of mark, about worker b if it ends in "-b".
func heldRequest(long bool, events string) *history.History {
	h := &history.History{Requests: []history.Request{{N: 1, Worker: "a", Hold: "after-commit", LongHold: long}}}
	for i, event := range strings.Fields("held " + events) {
		at := history.Moment{Seq: i + 1}
		kind, isOther := strings.CutSuffix(event, "-b")
		switch {
		case event == "left":
			h.Requests[0].Left = at
		case event == "advanced":
			h.Marks = append(h.Marks, history.Mark{Kind: history.Advanced, At: at})
		case isOther:
			h.Marks = append(h.Marks, history.Mark{Kind: history.MarkKind(kind), At: at, Worker: "b"})
		default:
			h.Marks = append(h.Marks, history.Mark{Kind: history.MarkKind(kind), At: at, Worker: "a", Request: 1, Text: event})
		}
	}
	return h
}

func TestAPassNeedsItsStory(t *testing.T) {
	for _, c := range []struct {
		events       string
		long, missed bool
		reason       string
	}{
		{events: "released"},
		{events: "released left"},
		{events: "killed left released"},
		{events: "terminated left released"},
		{events: "paused advanced resumed left released"},
		{events: "advanced left released"},
		{events: "killed-b released"},
		{events: "left released", long: true},
		{events: "left released", missed: true, reason: "gave up"},
		{events: "left killed released", missed: true, reason: "gave up"},
		{events: "left killed released", long: true, missed: true, reason: "gave up"},
		{events: "left paused advanced released", missed: true, reason: "gave up"},
		{events: "killed released", reason: "stayed open"},
		{events: "missed released", missed: true, reason: "missed"},
		{events: "left released error", reason: "error"},
	} {
		h := heldRequest(c.long, c.events)
		got, want := explain.Conclude(h), result.Inconclusive
		if c.reason == "" {
			want = result.Pass
		}
		if got.Verdict != want || !strings.Contains(got.Reason, c.reason) || (explain.Missed(h) != "") != c.missed {
			t.Errorf("%+v: got %s (%s), and missed is %q", c, got.Verdict, got.Reason, explain.Missed(h))
		}
	}
}

func TestOnlyTheLastStatusMustHaveBeenRead(t *testing.T) {
	failed, read := history.Claim{Operation: 1, Failed: true, How: "exit 28"}, history.Claim{Operation: 1}
	for want, claims := range map[result.Verdict][]history.Claim{result.Pass: {failed, read}, result.Inconclusive: {read, failed}} {
		if got := explain.Conclude(&history.History{Operations: []history.Operation{{N: 1}}, Claims: claims}); got.Verdict != want {
			t.Errorf("got %s (%s), want %s", got.Verdict, got.Reason, want)
		}
	}
}
