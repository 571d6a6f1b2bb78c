package reports

import (
	"fmt"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/retrydrill/retrydrill/internal/history"
	"github.com/retrydrill/retrydrill/internal/result"
)

func TestEachHarmedEffectIsOneProblemWithItsCausesAndMoneyComesFirst(t *testing.T) {
	g := NewWithT(t)
	failing := func(findings ...result.Finding) result.Trial { return newScript().trial("s", "", findings...) }
	duplicate := func(effect, cause string) result.Finding {
		f := violation("duplicate-effect", cause)
		f.Effect, f.Money = effect, effect == "payment"
		return f
	}
	warning := result.Finding{Rule: "no-backoff", Severity: result.Warning}
	r := reportOf(
		failing(violation("retry-storm", "")), failing(violation("retry-storm", "")), failing(violation("retry-storm", ""), warning),
		failing(duplicate("mail", "key-expired")),
		failing(duplicate("mail", "key-changed"), duplicate("payment", "key-changed")),
		failing(duplicate("mail", "key-changed"), duplicate("mail", "key-changed")),
	)
	problems := func() (got []string) {
		for _, p := range newOverview(r).Cards {
			line := p.Name()
			for _, c := range p.Causes {
				line += fmt.Sprintf(", %s in %d", c.Cause, len(c.Entries))
			}
			got = append(got, line)
		}
		return got
	}
	want := []string{"duplicate-effect of payment, key-changed in 1", "duplicate-effect of mail, key-changed in 2, key-expired in 1", "retry-storm,  in 3"}
	g.Expect(problems()).To(Equal(want))
	r.Run.Strict = true
	g.Expect(problems()).To(Equal(append(want, "no-backoff,  in 1")))
}

func TestTotals(t *testing.T) {
	g := NewWithT(t)
	g.Expect(newOverview(mixed()).Totals).To(Equal(totals{Operations: 5, Effects: 6, Extra: 1, Unknown: 1, Reconciled: []float64{300}}))
	g.Expect(totals{Reconciled: []float64{10, 20, 40, 900}}.Median()).To(Equal(30.0))
}

func TestEveryTrialHasItsOwnLabel(t *testing.T) {
	spec := func(name string) result.Trial {
		return result.Trial{Scenario: "spec", Variant: name, Verdict: result.Pass}
	}
	var labels []string
	for _, e := range newOverview(reportOf(spec("x"), spec("x (2)"), spec("x"), spec("x"))).Entries {
		labels = append(labels, e.Label)
	}
	NewWithT(t).Expect(labels).To(Equal([]string{"spec/x", "spec/x (2)", "spec/x (2) (2)", "spec/x (3)"}))
}

func TestCaveatsStayFewAndLoseNoTrial(t *testing.T) {
	var trials []result.Trial
	for i := range 100 {
		trials = append(trials, result.Trial{Scenario: "s", Verdict: result.Inconclusive, Reason: strings.Repeat("x", i+1)})
	}
	caveats := newOverview(reportOf(trials...)).Caveats()
	NewWithT(t).Expect(caveats).To(HaveLen(21))
	NewWithT(t).Expect(caveats[20].Entries).To(HaveLen(80))
}

func TestCaveatsThatAreAlikeAreJoined(t *testing.T) {
	watched := func(text string) result.Trial {
		return newScript().deliver("a").mark(history.Watched, text).trial("s", "")
	}
	caveats := newOverview(reportOf(watched("watched for 1s"), watched("watched for 2.1s"), watched("watched for 1s"))).Caveats()
	NewWithT(t).Expect(caveats).To(ConsistOf(And(HaveField("Text()", "watched for (1s, 2.1s)"), HaveField("Entries", HaveLen(3)))))
}

func TestWritesAreListedInTheirOrder(t *testing.T) {
	r := reportOf(result.Trial{Write: "write 10 of 10: a"}, result.Trial{}, result.Trial{Write: "write 2 of 10: b"}, result.Trial{Write: "write 2 of 10: b"})
	NewWithT(t).Expect(newOverview(r).Writes()).To(Equal([]string{"write 2 of 10: b", "write 10 of 10: a"}))
}
