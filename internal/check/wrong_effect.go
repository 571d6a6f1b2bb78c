package check

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/retrydrill/retrydrill/internal/history"
	"github.com/retrydrill/retrydrill/internal/result"
)

// wrongEffect finds an effect of a kind that is not expected, or with parameters that nobody authorised.
func wrongEffect(a *account) []result.Finding {
	for _, e := range a.effects {
		r := a.h.Request(e.Request)
		if expected := a.expectation(e.Kind); expected.Max == 0 {
			return one(result.Finding{
				Message:  fmt.Sprintf("an effect of the kind %q, which the operation does not call for", e.Kind),
				Observed: fmt.Sprintf("%s. The operation calls for: %s.", a.tell(r), a.kinds()),
				Requests: numbers(r), Cause: "unexpected-kind",
				Inferred: "Either the target does something that it should not, or the expectation is incomplete.",
				Mend:     fmt.Sprintf("If it is intended, list every kind under expect, with %s: {min: 0, max: 1} or {undoes: ...}.", e.Kind),
			})
		}
		if field := a.unauthorised(r); field != "" && !a.undone(e, history.Moment{}) {
			return one(result.Finding{
				Message: fmt.Sprintf("%s has parameters that nobody authorised", e.ID),
				Observed: fmt.Sprintf("%s. Its %s is %q, unlike in the clean run; the operation has the amount %d and the text %q.",
					a.tell(r), field, r.Params[field], a.Params.Amount, a.Params.Text),
				Requests: numbers(r), Cause: "unauthorised-params",
				Inferred: "The request was built from something other than the parameters that the operation was first given.",
				Mend:     "Store the parameters with the operation, and build every attempt from the stored ones.",
			})
		}
	}
	return nil
}

// unauthorised returns a field that carried the amount, its currency or the text in the clean run and carries another now.
// A request that could be any of several writes has only to fit one of them.
func (a *account) unauthorised(r *history.Request) (field string) {
	for _, n := range resembles(a.h, r) {
		clean := a.h.Setting.Writes[n-1].Params
		fields := slices.Sorted(maps.Keys(clean))
		i := slices.IndexFunc(fields, func(name string) bool {
			value := r.Params[name]
			return value != "" && ((strings.HasPrefix(clean[name], amountVariable) && amountAs(value, a.Params.Amount) != clean[name]) ||
				(strings.Contains(clean[name], textVariable) && !strings.Contains(value, a.Params.Text)) ||
				(name == "currency" && !strings.EqualFold(value, clean[name])))
		})
		if i < 0 {
			return ""
		}
		field = fields[i]
	}
	return field
}

func (a *account) kinds() string {
	var kinds []string
	for _, expected := range a.h.Setting.Expect {
		if expected.Max != 0 {
			kinds = append(kinds, expected.Kind)
		}
	}
	return strings.Join(kinds, ", ")
}
