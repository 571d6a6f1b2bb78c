package content

import (
	"slices"
	"strings"
	"testing"

	"github.com/retrydrill/retrydrill/internal/history"
)

func TestNumbersIn(t *testing.T) {
	for text, want := range map[string][]string{
		"You owe $45.20, or 45,20 €.":                  {"45.2"},
		`{"amount":4523,"try":1}`:                      {"1", "4523"},
		"op,4523,1":                                    {"1", "4523"},
		"<total>-4523</total>":                         {"4523"},
		"INV-1042 of 2031-01-02 or 02.01.2031, part 2": {"2"},
		"at 12:30:45.123 by a123b and 0a1b-1234-ffff":  nil,
	} {
		if got := NumbersIn(text); !slices.Equal(got, want) {
			t.Errorf("%s: got %q, want %q", text, got, want)
		}
	}
}

func TestMaskKnowsAValueByItsRandomPart(t *testing.T) {
	values := ValuesOf(history.Operation{ID: "op-bcdfghjk", Params: history.Params{Email: "mnpqrstv@example.com"}})
	if got := values.Mask("/OP-BCDFGHJK?to=mnpqrstv%40example.com&é=#bcdfghjk"); got != "/${DRILL_OP}?to=${DRILL_EMAIL}%40example.com&é=#${DRILL_OP}" {
		t.Errorf("got %s", got)
	}
}

func FuzzValues(f *testing.F) {
	for _, text := range []string{"45.20", "Order-first costs 1,234.56 at 12:30", "-1e99", "İ op-one \xff", "1,22,333"} {
		f.Add(text)
	}
	values := ValuesOf(history.Operation{ID: "op-one", Params: history.Params{Text: "Order-first"}})
	f.Fuzz(func(t *testing.T, text string) {
		if masked := values.Mask(text); strings.Contains(lower(masked), "order-first") {
			t.Errorf("%q is masked as %q", text, masked)
		}
		for _, number := range append(NumbersIn(text), Canonical(text)) {
			if len(number) < 100 && !strings.Contains(number, "e+") && Canonical(number) != number {
				t.Errorf("%q holds %q, which is not canonical", text, number)
			}
		}
		if brief := Brief(text); Brief(brief) != brief && !IsNumber(text) {
			t.Errorf("%q is shortened twice", text)
		}
		if !Covers(text, text) {
			t.Errorf("%q does not cover itself", text)
		}
		if words := WordsOf(text); slices.Contains(words, "") {
			t.Errorf("%q has an empty word", text)
		}
	})
}

func TestAListedNameCoversWhatIsBeneathIt(t *testing.T) {
	for listed, want := range map[string]bool{
		"lines": true, "lines.price": true, "lines.7.price": true, "Lines.Price": true, "line": false, "price": false, "lines.price.net": false,
	} {
		if Covers(listed, "lines.0.price") != want {
			t.Errorf("%s covers lines.0.price: %t", listed, !want)
		}
	}
}
