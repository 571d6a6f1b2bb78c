package check

import (
	"fmt"
	"strings"

	"github.com/retrydrill/retrydrill/internal/history"
	"github.com/retrydrill/retrydrill/internal/result"
)

// wrongEffect finds an effect of a kind that is not expected, or with parameters that nobody authorised.
func wrongEffect(a *account) []result.Finding {
	for _, e := range a.effects {
		r := a.h.Request(e.Request)
		if a.expectation(e.Kind).Max == 0 && !a.editsOriginal(e) {
			return one(result.Finding{
				Message:  fmt.Sprintf("an effect of the kind %q, which the operation does not call for", e.Kind),
				Observed: fmt.Sprintf("%s. The operation calls for: %s.", a.tell(r), a.kinds()),
				Requests: numbers(r), Cause: "unexpected-kind",
				Inferred: "Either the target does something that it should not, or the expectation is incomplete.",
				Mend:     fmt.Sprintf("If it is intended, list every kind under expect, with %s: {min: 0, max: 1} or {undoes: ...}.", e.Kind),
			})
		}
		if d := a.wrong(e); d != nil && !a.undone(e, end) {
			return one(result.Finding{
				Message:  fmt.Sprintf("%s has parameters that nobody authorised", e.ID),
				Observed: fmt.Sprintf("%s. %s. A fresh clean run with this operation's parameters repeated that.", a.tell(r), a.describe(e, d)),
				Requests: numbers(r), Cause: "unauthorised-params",
				Inferred: "The request was built from something other than the parameters that the operation was first given.",
				Mend:     "Store the parameters with the operation, and build every attempt from the stored ones.",
			})
		}
	}
	return nil
}

// describe tells a difference: `Its amount is "9046", where the clean run had 4523`.
func (a *account) describe(e *history.Effect, d *difference) string {
	want, got := d.want, shortened(a.h.ParamsOf(e)[d.want.Name])
	switch {
	case d.surplus:
		return fmt.Sprintf("Its %s is %q, where the clean run's list had ended", want.Name, got)
	case got == "":
		return fmt.Sprintf("Its %s is missing or empty, where the clean run had one", want.Name)
	case len(want.Carries) > 0:
		return fmt.Sprintf("Its %s is %q, where the clean run had the operation's %s", want.Name, got, strings.Trim(want.Carries[0], "${}"))
	}
	return fmt.Sprintf("Its %s is %q, where the clean run had %s", want.Name, got, want.Number+want.Currency+strings.Join(want.Numbers, ""))
}

func (a *account) kinds() string {
	var kinds []string
	for _, expected := range a.expect {
		if expected.Max != 0 {
			kinds = append(kinds, expected.Kind)
		}
	}
	return strings.Join(kinds, ", ")
}
