package check

import (
	"slices"
	"strings"

	"github.com/retrydrill/retrydrill/internal/history"
)

// comparison is how an effect stands to the clean run of its operation's parameter set.
type comparison struct {
	// parts holds the indexes of the clean effects that it may be.
	parts []int
	// differences holds how it differs from each clean effect of its endpoint, the closest first.
	// It is empty if there is one that it does not differ from.
	differences [][]difference
}

// difference is something that a clean effect has in one field, and an effect lacks.
type difference struct {
	// want holds only what is lacking.
	want history.Field
	// got is masked.
	got string
	// surplus is set if it is the other way round: the effect has the field, and no clean run had it.
	surplus bool
}

func (a *account) compare(e *history.Effect) *comparison {
	if c := a.comparisons[e.N]; c != nil {
		return c
	}
	c := &comparison{parts: a.parts(e.Kind)}
	a.comparisons[e.N] = c
	endpoint, params := a.h.EndpointOf(e), maskAll(a.h.ParamsOf(e), a.values)
	candidates := slices.DeleteFunc(slices.Clone(c.parts), func(part int) bool { return a.set.Effects[part].Endpoint != endpoint })
	if len(candidates) == 0 {
		return c
	}
	var fitting []int
	for _, part := range candidates {
		if differences := a.differences(e, params, a.set.Effects[part]); len(differences) > 0 {
			c.differences = append(c.differences, differences)
		} else {
			fitting = append(fitting, part)
		}
	}
	if len(fitting) > 0 {
		candidates, c.differences = fitting, nil
	}
	slices.SortStableFunc(c.differences, func(a, b []difference) int { return len(a) - len(b) })
	c.parts = namedParts(params, candidates, func(part int) []history.Word { return a.set.Effects[part].Part })
	return c
}

// differences compares an effect's masked parameters with a clean effect's.
func (a *account) differences(e *history.Effect, params map[string]string, clean history.CleanEffect) []difference {
	r := a.h.Request(e.Request)
	earlier := a.deliveredBefore(r.Arrived)
	var differences []difference
	for _, field := range clean.Follows {
		got := params[field.Name]
		if _, shared := r.Params[field.Name]; shared && e.Params != nil && len(earlier) > 0 {
			continue // what stands outside a batch's elements may be about any of its operations
		}
		for _, want := range demands(field) {
			if meets(want, got) {
				continue
			}
			// Beside other operations, a number may depend on them, as a balance or a first order's discount does.
			onlyNumber := isAboutNumbers(want) || field.Number != ""
			if onlyNumber && len(earlier) > 0 && !isAnothers(earlier, clean.Endpoint, field.Name, got) {
				continue
			}
			differences = append(differences, difference{want: want, got: got})
		}
	}
	differences = withoutReordered(differences, clean.Follows, params)
	for _, name := range clean.Beyond {
		if params[name] != "" && len(earlier) == 0 {
			differences = append(differences, difference{want: history.Field{Name: name}, got: params[name], surplus: true})
		}
	}
	// Those that are least likely to be chance come first.
	byChance := func(d difference) bool { return d.want.FewValues }
	telling := slices.DeleteFunc(slices.Clone(differences), byChance)
	return append(telling, slices.DeleteFunc(differences, func(d difference) bool { return !byChance(d) })...)
}

// demands splits what is asked of a field into single things, beginning with its presence.
func demands(f history.Field) []history.Field {
	present := history.Field{Name: f.Name, FewValues: f.FewValues}
	all := []history.Field{present}
	add := func(change func(*history.Field)) {
		demand := present
		change(&demand)
		all = append(all, demand)
	}
	if f.Number != "" || f.Currency != "" {
		add(func(d *history.Field) { d.Number, d.Currency = f.Number, f.Currency })
	}
	for _, variable := range f.Carries {
		add(func(d *history.Field) { d.Carries = []string{variable} })
	}
	for _, number := range f.Numbers {
		add(func(d *history.Field) { d.Numbers = []string{number} })
	}
	return all
}

// meets reports whether a masked value has all that is asked of its field.
func meets(f history.Field, value string) bool {
	switch {
	case value == "":
		return false
	case f.Currency != "":
		return strings.EqualFold(value, f.Currency)
	case isAboutNumbers(f) && !hasNumbers(f, value):
		return false
	}
	return !slices.ContainsFunc(f.Carries, func(variable string) bool { return !strings.Contains(value, variable) })
}

func isAboutNumbers(f history.Field) bool { return f.Number != "" || len(f.Numbers) > 0 }

// hasNumbers reports whether a field has numbers, and a value has those.
func hasNumbers(f history.Field, value string) bool {
	if f.Number != "" {
		return canonical(value) == f.Number
	}
	return len(f.Numbers) > 0 && containsAll(numbersIn(value), f.Numbers)
}

// deliveredBefore returns the other operations, and the other revision, that the target had been given by a moment.
func (a *account) deliveredBefore(at history.Moment) []*account {
	all := slices.Clone(a.others)
	if a.sibling != nil {
		all = append(all, a.sibling)
	}
	return slices.DeleteFunc(all, func(other *account) bool { return !other.deliveredBetween(history.Moment{}, at) })
}

// isAnothers reports whether a value has the numbers that another operation's clean run had in that field.
func isAnothers(others []*account, endpoint history.Endpoint, name, value string) bool {
	for _, other := range others {
		if other.set == nil {
			continue
		}
		for _, e := range other.set.Effects {
			if e.Endpoint == endpoint && slices.ContainsFunc(e.Follows, func(f history.Field) bool { return f.Name == name && hasNumbers(f, value) }) {
				return true
			}
		}
	}
	return false
}
