package config

import (
	"slices"
	"testing"
)

func TestOwnKindsJoinTheDestinations(t *testing.T) {
	c, err := load(t, withDestination("None")+"effects: {Shipment: ./list, mail: ./mails}\nexpect: {shipment: 2}")
	if err != nil {
		t.Fatal(err)
	}
	if c.HasDestination() || !slices.Equal(c.Kinds(), []string{"Shipment", "mail"}) || c.Expect.Kinds[0].Kind != "Shipment" {
		t.Errorf("got the kinds %q, and expect %+v", c.Kinds(), c.Expect.Kinds)
	}
}

func TestEffectsAreRefusedWithTheCause(t *testing.T) {
	none := withDestination("none")
	for _, row := range [][2]string{
		{none, "line 2: destination: none needs effects"},
		{withDestination("[none, ietf]"), "line 2: none cannot stand in a list"},
		{none + "  start: ./shop\n  webhook: /hook\neffects: {a: ./list}", "line 6: webhook needs a destination"},
		{none + "  env: {API: '${DRILL_URL}'}\neffects: {a: ./list}", "line 5: nothing sets ${DRILL_URL}"},
		{least + "effects: [a]", "line 5: effects must map kinds of effect to actions"},
		{least + "effects: {sql: SELECT 1}", "line 5: name the kind of effect first"},
		{least + "effects: {'a b': ./list}", `line 5: "a b" is not a name for a kind`},
		{least + "effects: {a: }", "line 5: a needs an action"},
		{least + "effects: {Payment: ./list}", `line 5: the destination stripe-v1 has a kind of effect called "Payment" already`},
		{least + "effects: {invoice: ./list}", "rename this one under effects, such as to invoice-row"},
		{withDestination("smtp") + "effects: {mail: ./list}", `the destination smtp has a kind of effect called "mail" already`},
		{least + "effects: {a: ./list, A: ./list}", "line 5: A is under effects twice"},
		{least + "effects: {a: {tool: list}}", "line 5: effects are listed by a command, sql or http"},
		{least + "effects: {a: {sql: SELECT 1}}", "line 5: an sql action needs postgres: true"},
		{least + "effects: {a: {http: GET /a}}", "line 5: an http action needs target.start"},
		{least + "  postgres: true\neffects: {a: {sql: 'SELECT ${DRILL_OPP}'}}", "line 6: nothing sets ${DRILL_OPP}"},
		{least + "effects: {note: ./list}\nexpect: {payment: 1, note: {undoes: payment}}", "line 6: undoes: the target's own note cannot take back"},
	} {
		_, err := load(t, row[0])
		refused(t, err, row[1])
	}
}
