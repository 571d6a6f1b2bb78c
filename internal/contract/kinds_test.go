package contract

import (
	"fmt"
	"reflect"
	"strings"
	"testing"

	"github.com/retrydrill/retrydrill/internal/history"
)

func TestWhatRoutesStateIsMergedByKind(t *testing.T) {
	c := mustRead(t, `routes:
  - {create: POST /a, effect: Credit, role: Money, undoes: order, matters: sum}
  - create: POST /b
    effect: CREDIT
    undoes: [{kind: Order, amount: sum, of: cents, scale: 0.5}, {kind: hold, whole: true}]
    matters: [sum, lines.count]
    notes: [memo]
  - {update: "POST /a/{id}", undoes: order, role: money}
  - {list: GET /c, effect: credit}`)
	want := history.KindFacts{
		Kind: "credit", Role: history.Money, Matters: []string{"sum", "lines.count"}, Notes: []string{"memo"},
		Undoes: []history.Undo{
			{Kind: "order", UndoAmounts: history.UndoAmounts{Amount: "sum", Of: "cents", Scale: 0.5}},
			{Kind: "hold", UndoAmounts: history.UndoAmounts{Whole: true}},
		},
	}
	if got := c.FactsOf("credit"); !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
	for _, r := range c.Routes {
		if r.Effect != "Credit" || r.Object != "Credit" {
			t.Errorf("%s has the effect %s and the object %s", r.Name, r.Effect, r.Object)
		}
	}
}

func TestFactsAreRefusedWithTheCause(t *testing.T) {
	const first = "routes:\n  - {create: POST /a, effect: a, role: money, matters: sum, undoes: {kind: b, whole: true}}\n"
	for stated, want := range map[string]string{
		"role: notice":                  "this route gives a the role notice, but another gives it the role money",
		"role: cash":                    `unknown role "cash"`,
		"notes: [sum]":                  "the field sum of a is under both matters and notes",
		"notes: [lines.0.sum]":          "a field is a dotted name",
		"matters: {sum: 1}":             "a field is a dotted name",
		"matters: metadata.*":           "a field is a dotted name",
		"undoes: A":                     "a cannot undo itself",
		"undoes: {whole: true}":         "undoes needs one kind of effect",
		"undoes: {kind: c, amount: x}":  "to compare amounts, undoes needs both",
		"undoes: {kind: c, scale: 100}": "to compare amounts, undoes needs both",

		"undoes: {kind: b, amount: x, of: y}":              "a undoes b already, with other amounts",
		"undoes: {kind: c, amount: x, of: y, whole: true}": "whole: true takes back everything",
		"undoes: {kind: c, amount: x, of: y, scale: 0}":    "scale must be a number above 0",
		"undoes: {kind: c, amount: x, of: y, scale: NaN}":  "scale must be a number above 0",
	} {
		if _, err := read(first + "  - {create: POST /b, effect: A, " + stated + "}"); !strings.HasPrefix(fmt.Sprint(err), "line 3: "+want) {
			t.Errorf("%s: got %v, want %s", stated, err, want)
		}
	}
	if _, err := read(first + "  - {list: GET /a, role: money}"); !strings.Contains(fmt.Sprint(err), "only a create, an update or a delete has role") {
		t.Errorf("a role on a list: got %v", err)
	}
}
