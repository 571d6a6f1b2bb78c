package config

import (
	"fmt"
	"testing"

	"github.com/retrydrill/retrydrill/internal/history"
)

func TestMattersAndIgnoreKeepTheirLines(t *testing.T) {
	c := mustLoad(t, least+"effects: {Row: ./list}\nmatters: {PAYMENT: description, row: [sku]}\nignore:\n  Webhook:\n    - charge.succeeded\n")
	same(t, "matters", c.Matters.ByKind(), history.FieldLists{"payment": {"description"}, "Row": {"sku"}})
	same(t, "ignore", c.Ignore.ByKind(), history.FieldLists{history.Webhooks: {"charge.succeeded"}})
	listed := c.ListedFields()
	same(t, "the number of fields", len(listed), 3)
	last := listed[2]
	refused(t, last.Errorf("%s %s %s", last.Under, last.Kind, last.Field), "retrydrill.yaml: line 9: ignore webhook charge.succeeded")
}

func TestExpectUndoesAKindThatItDoesNotList(t *testing.T) {
	c := mustLoad(t, least+"expect: {Refund: {undoes: {kind: Payment, amount: sum, of: amount, scale: 100}}}")
	same(t, "expect", c.Expect.Kinds, []history.Expectation{
		{Kind: "refund", Max: -1, Undoes: "payment", UndoAmounts: history.UndoAmounts{Amount: "sum", Of: "amount", Scale: 100}},
	})
}

func TestAKindHasOneSpellingAcrossDestinations(t *testing.T) {
	c := mustLoad(t, withDestination(`[
  {name: a, routes: [{create: POST /a, effect: Seat}, {create: POST /m, effect: MAIL}]},
  {name: b, routes: [{create: POST /a, effect: SEAT}, {create: POST /b, effect: release, undoes: [seat, Mail]}]}, smtp]`)+"expect: {seat: 1}")
	same(t, "the kinds", c.Kinds(), []string{"Seat", "mail", "release"})
	same(t, "expect", c.Expect.Kinds[0].Kind, "Seat")
	all := c.Destinations()
	same(t, "what is undone", all[1].FactsOf("release").Undoes, []history.Undo{{Kind: "Seat"}, {Kind: "mail"}})
	same(t, "a mail's role", all[2].FactsOf("mail").Role, history.Notice)
}

func TestUndoingAnUnknownKindNamesTheContractsFile(t *testing.T) {
	_, err := load(t, withDestination("[stripe-v1, crm.yaml]"), "crm.yaml", "routes:\n  - {create: POST /a, effect: a, undoes: paymnet}")
	refused(t, err, `crm.yaml: line 2: undoes must name a kind that a destination of this config makes: unknown kind of effect "paymnet"; did you mean "payment"?`)
}

func TestNamingAttemptsOrEvidenceAsksForReviews(t *testing.T) {
	for claim, want := range map[string]bool{"{state: s}": false, "{attempts: a}": true, "{evidence: e}": true} {
		same(t, claim, mustLoad(t, fmt.Sprintf("%s  claim: %s", least, claim)).Reviews(), want)
	}
}
