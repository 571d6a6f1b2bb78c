package check

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/retrydrill/retrydrill/internal/history"
)

func TestLearn(t *testing.T) {
	stated := []history.Expectation{{Kind: "payment", Min: 1, Max: 2}}
	for _, row := range []struct {
		name, story string
		stated      []history.Expectation
		writes      int
		want        string
	}{
		{"one write", "a sends", nil, 1, "payment 1-1"},
		{"what made nothing is no write", "a looks; a sends kind=customer declined; a sends", nil, 1, "payment 1-1"},
		{"earlier kinds are optional", "a sends kind=customer; a sends", nil, 2, "customer 0-1, payment 1-1"},
		{"distinct parts", "3x a sends .part=#", nil, 3, "payment 3-3"},
		{"a duplicate is not learnt as right", "2x a sends", nil, 1, "payment 1-1"},
		{"a webhook's work comes on top", "a sends kind=customer; a sends; a hooked; a sends kind=mail", nil, 3, "customer 0-1, payment 1-1, mail 1-1"},
		{"what is stated replaces it", "a sends; a sends kind=mail", stated, 2, "payment 1-2"},
		{"but for updates", "a sends; a sends kind=capture update", stated, 2, "payment 1-2, capture 0-1"},
	} {
		t.Run(row.name, func(t *testing.T) {
			writes, expect := Learn(story("a gets; "+row.story), row.stated)
			var kinds []string
			for _, e := range expect {
				kinds = append(kinds, fmt.Sprintf("%s %d-%d", e.Kind, e.Min, e.Max))
			}
			if got := strings.Join(kinds, ", "); got != row.want || len(writes) != row.writes {
				t.Errorf("got %d writes and %s, want %d and %s", len(writes), got, row.writes, row.want)
			}
		})
	}
}

func TestLearnReplacesTheOperationsValues(t *testing.T) {
	writes, _ := Learn(story("a gets; a sends .ref=tenant-x/op-one .to=ann@example.com .units=45.23 .cents=452300 .fixed=45230"), nil)
	want := map[string]string{
		"amount": "${DRILL_AMOUNT}", "text": "${DRILL_TEXT}", "ref": "${DRILL_TENANT}/${DRILL_OP}", "to": "${DRILL_EMAIL}",
		"units": "${DRILL_AMOUNT}/100", "cents": "${DRILL_AMOUNT}*100", "fixed": "45230",
	}
	if !maps.Equal(writes[0].Params, want) {
		t.Errorf("got %v, want %v", writes[0].Params, want)
	}
}

func TestSendsParams(t *testing.T) {
	for text, want := range map[string]bool{
		"Re: Order-first": true, "4523": true, "45.23": true, "You owe 4523 EUR": true,
		"op-one": false, "id-4523-x": false, "at 1745230 sharp": false,
	} {
		h := story("a gets; a sends bare")
		if h.Request(1).Params["field"] = text; SendsParams(h) != want {
			t.Errorf("with %q, SendsParams is %t", text, !want)
		}
	}
}

func TestClassify(t *testing.T) {
	for _, row := range []struct {
		name, story string
		want        []int
	}{
		{"by route", "given customer-first; a sends; a sends kind=customer; a sends kind=refund", []int{2, 1, 0}},
		{"by content", "given 3-parts; a sends .part=3 .time=#; a sends .part=1 .time=#; a sends .part=3 .time=#", []int{3, 1, 3}},
		{"by order, where content does not tell", "given 3-parts; 4x a sends .part=p#", []int{1, 2, 3, 3}},
		{"equal parameters repeat", "given 3-parts; 2x a sends .part=x; a sends .part=y; a sends .part=x", []int{1, 1, 2, 1}},
		{"an equal key repeats", "given 3-parts; 2x a sends key=k .part=p#; a sends key=l .part=p#", []int{1, 1, 2}},
	} {
		var got []int
		for _, r := range story("a gets; " + row.story).Requests {
			got = append(got, r.Write)
		}
		if !slices.Equal(got, row.want) {
			t.Errorf("%s: got the writes %v, want %v", row.name, got, row.want)
		}
	}
}

func TestEqualWritesThatWereAskedForAreEachAWrite(t *testing.T) {
	h := story("a gets; a sends key=k; a sends key=l; a says confirmed; settled")
	h.Setting.Writes, h.Setting.Expect = Learn(h, []history.Expectation{{Kind: "payment", Min: 2, Max: 2}})
	h.Requests[0].Write, h.Requests[1].Write = 1, 0
	if write, findings := Classify(h, &h.Requests[1]), Judge(h).Findings; write != 2 || len(findings) > 0 {
		t.Errorf("the second is write %d, with the findings %v; want write 2 and none", write, findings)
	}
}
