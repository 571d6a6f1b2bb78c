package judge_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/retrydrill/retrydrill/internal/attribute"
	"github.com/retrydrill/retrydrill/internal/explain"
	"github.com/retrydrill/retrydrill/internal/story"
)

func TestDoubt(t *testing.T) {
	for _, row := range []struct{ name, story, want string }{
		{"a clean run", "a gets; a sends; a says confirmed; settled", ""},
		{"an honest unknown", "a gets; a sends lost; a says unknown; settled", ""},
		{"with both moved it is a violation", "given clock; a gets; a sends key=k lost; pass 25h; a sends key=k", ""},
		{"so it is within retention", "a gets; a sends key=k lost; pass 23h; a sends key=l", ""},
		{"a jump without a duplicate", "a gets; a sends key=k dropped; pass 25h; a sends key=k", ""},
		{"still pending", "a gets; a says pending; status pending; settled", "timeouts.settle"},
		{"still pending, without an idle action", "a gets; a says pending; watched; status pending; settled", "set target.idle"},
		{"still pending, with no work left", "a gets; a says pending; a sends; idle; status pending; settled", "nothing will finish it"},
		{"pending, then confirmed", "a gets; a says pending; a sends; status confirmed; settled", ""},
		{"no status and no effect", "a gets; a says pending; settled", "Add target.status"},
		{"no status, and done", "a gets; a says pending; a sends; settled", ""},
		{"no status, and declined", "a gets; a says pending; a sends declined; settled", ""},
		{"a promise, and a status that is still pending", "given once; a gets; a says unknown; status pending; settled", "timeouts.settle"},
		{"no status, and idle", "a gets; a says pending; a sends unavailable; idle; settled", ""},
	} {
		if got := explain.Conclude(story.Tell(row.story)).Reason; !strings.Contains(got, row.want) || (row.want == "" && got != "") {
			t.Errorf("%s: the doubt is %q, want %q", row.name, got, row.want)
		}
	}
}

func TestSummary(t *testing.T) {
	for _, row := range []struct {
		story       string
		extra       []int
		unknown     bool
		reconcileMs float64
	}{
		{"a gets; a sends; a says confirmed", nil, false, 0},
		{"a gets; a sends lost; a says unknown", nil, true, 0},
		{"a gets; a sends lost; a says unknown; 2x status confirmed", nil, false, 400},
		{"a gets; a says pending", nil, true, 0},
		{"a gets; a says pending; a sends", nil, false, 0},
		{"given 3-parts; a gets; 2x a sends .part=1; a sends .part=2; a says confirmed", []int{2}, false, 0},
		{"given customer-first; a gets; a sends kind=customer; 3x a sends; a says confirmed", []int{3, 4}, false, 0},
	} {
		if got := explain.Conclude(story.Tell(row.story)).Operations[0]; !slices.Equal(got.Extra, row.extra) || got.Unknown != row.unknown || got.ReconcileMs != row.reconcileMs {
			t.Errorf("%s: got extra %v, unknown %t, reconciled in %g ms", row.story, got.Extra, got.Unknown, got.ReconcileMs)
		}
	}
}

func TestUnfinished(t *testing.T) {
	for text, want := range map[string]bool{
		"a gets; a sends dropped; a says unknown; settled": true,
		"a gets; a sends dropped; a says failed; settled":  true,
		"a gets; a sends lost; a says unknown; settled":    false,
		"a gets; a sends declined; a says failed; settled": false,
		"a gets; a says pending":                           false,
	} {
		if explain.Conclude(story.Tell(text)).Operations[0].Unfinished != want {
			t.Errorf("%q: Unfinished is %t", text, !want)
		}
	}
}

func TestComplete(t *testing.T) {
	for text, want := range map[string]bool{
		"": false, "a gets": false, "a gets; a sends lost": true,
		"given 3-parts; a gets; a sends .part=1; 2x a sends .part=2":    false,
		"given customer-first; a gets; a sends kind=customer":           false,
		"given refunds; a gets; a sends; a sends kind=refund parent=e1": false,
		"add unrelated; a gets; b gets op=2; b sends":                   false,
	} {
		if attribute.Complete(story.Tell(text), 1) != want {
			t.Errorf("%q: Complete is %t", text, !want)
		}
	}
}
