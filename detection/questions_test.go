//go:build detection

package detection

import (
	"slices"
	"testing"
)

// doubt is an integration whose history fits a harmful and a harmless reading, and the question that must be asked.
type doubt struct {
	integration
	scenario, question string
	// rule is the one that it breaks once the config gives the harmful answer.
	rule, what string
}

var doubts = []doubt{
	{integration{"pay", "hedged"}, "clean", "alike:payment:", duplicate, "Always sends a second payment with another attempt number."},
	{integration{"shop", "handler-always-fails"}, "clean", "webhook:webhook:payment_intent.succeeded", "webhook-failed", "Answers the payment's webhook with a 503 every time."},
}

// expect fails the test unless the run asks just that question, and each of its answers gives a verdict.
func (d doubt) expect(t *testing.T) {
	t.Helper()
	r := d.drill(t, "run", "--scenario", d.scenario)
	asked := r.questions()
	if r.exit != 3 || len(asked) != 1 || asked[0].ID != d.question {
		t.Fatalf("want exit 3 and the question %s; got exit %d and %v\n%s", d.question, r.exit, asked, r.output)
	}
	answered := func(a answer) report {
		config := d.edited(t, func(text string) string { return text + a.Lines + "\n" })
		return drill(t, config, d.defect, "run", "--scenario", d.scenario)
	}
	if r := answered(asked[0].Harmless); r.exit != 0 {
		t.Errorf("want a pass with %s; got exit %d\n%s", asked[0].Harmless.Lines, r.exit, r.output)
	}
	if r := answered(asked[0].Harmful); r.exit != 1 || !slices.Contains(r.violations(), d.scenario+": "+d.rule) {
		t.Errorf("want %s with %s; got exit %d and %q\n%s", d.rule, asked[0].Harmful.Lines, r.exit, r.violations(), r.output)
	}
}
