package check

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/retrydrill/retrydrill/internal/history"
)

// role says in which ways one field of an endpoint follows the operation. With none, the field is free.
type role struct {
	name string
	// present is set if the field is a document, or is equal in both runs of the first set and differs between sets.
	present bool
	// number is set if its value is a number that does that.
	number bool
	// carries is set if it holds the same generated values in both runs of the first set.
	carries bool
	// numbers lists the numbers within its texts that follow the operation.
	numbers []string
	// stable is set if it is equal in both runs of the first set.
	stable    bool
	fewValues bool
}

// field returns what is asked of a field that had this masked value in a clean run, if anything is.
func (r role) field(value string) (f history.Field, follows bool) {
	f = history.Field{Name: r.name}
	_, isNumber := numberOf(value)
	switch {
	case value == "":
		return f, false
	case isNumber && r.number:
		f.Number = canonical(value)
	case r.stable && isCurrency(r.name, value):
		f.Currency = lower(value)
	case !isNumber:
		if r.carries {
			f.Carries = variablesIn(value)
		}
		for _, number := range numbersIn(value) {
			if slices.Contains(r.numbers, number) {
				f.Numbers = append(f.Numbers, number)
			}
		}
	}
	f.FewValues = r.fewValues && len(f.Carries) == 0 && f.Currency == ""
	return f, r.present || f.Number != "" || f.Currency != "" || len(f.Carries)+len(f.Numbers) > 0
}

// roles returns the role of each field that a run has at an endpoint.
func (l *Lesson) roles(run *cleanRun, endpoint history.Endpoint) []role {
	var roles []role
	amounts := l.amounts(run)
	for _, name := range fieldNames(run.paramsAt(endpoint)) {
		r := role{name: name, stable: l.stable(endpoint, name), carries: l.carriesAlike(endpoint, name)}
		own, rivals := run.values(endpoint, name), l.rivals(l.first[0], endpoint, name)
		if len(rivals) > 0 && len(l.first[0].values(endpoint, name)) > 0 {
			r.present = r.stable && l.differsBetweenSets(endpoint, name)
			r.number, r.numbers = r.present, l.followingNumbers(run, endpoint, name)
		} else {
			// No other set has the field to compare with. A number still follows if it is one that does elsewhere.
			r.number, r.numbers = r.stable && containsAll(amounts, own), amounts
		}
		r.present = r.present || (r.stable && l.absentInASet(endpoint, name)) || l.isDocument(endpoint, name) || isRecipient(endpoint, name)
		r.fewValues = l.fewValues(endpoint, name)
		roles = append(roles, r)
	}
	return roles
}

// isDocument reports whether a field is a text body or an uploaded file, as the fakes name those, and no clean run left it empty.
// Even one that is the same for every operation must not be lost.
func (l *Lesson) isDocument(endpoint history.Endpoint, name string) bool {
	file, isContent := strings.CutSuffix(name, ".content")
	isFile := isContent && len(l.first[0].values(endpoint, file+".filename")) > 0
	return (name == "body" || isFile) && !slices.ContainsFunc(l.first, func(run *cleanRun) bool { return len(run.values(endpoint, name)) == 0 })
}

// stable reports whether a field has the same values in every run of the first set.
func (l *Lesson) stable(endpoint history.Endpoint, name string) bool {
	values := l.first[0].values(endpoint, name)
	return !slices.ContainsFunc(l.first[1:], func(run *cleanRun) bool { return !slices.Equal(values, run.values(endpoint, name)) })
}

func (l *Lesson) carriesAlike(endpoint history.Endpoint, name string) bool {
	carried := func(run *cleanRun) []string { return variablesIn(strings.Join(run.values(endpoint, name), " ")) }
	return !slices.ContainsFunc(l.first[1:], func(run *cleanRun) bool { return !slices.Equal(carried(run), carried(l.first[0])) })
}

// rivals returns a run of each set, other than that of the given run, which has the field.
func (l *Lesson) rivals(run *cleanRun, endpoint history.Endpoint, name string) []*cleanRun {
	return slices.DeleteFunc(slices.Concat(l.first[:1], l.others), func(other *cleanRun) bool {
		return other.params == run.params || len(other.values(endpoint, name)) == 0
	})
}

func (l *Lesson) differsBetweenSets(endpoint history.Endpoint, name string) bool {
	first := l.first[0]
	return slices.ContainsFunc(l.rivals(first, endpoint, name), func(rival *cleanRun) bool {
		ours, theirs, slack := first.values(endpoint, name), rival.values(endpoint, name), counterSlack(first, rival)
		return len(unmatched(ours, theirs, slack)) > 0 || len(unmatched(theirs, ours, slack)) > 0
	})
}

// absentInASet reports whether the first set has a field that another set's effects at the same endpoint lack.
func (l *Lesson) absentInASet(endpoint history.Endpoint, name string) bool {
	return len(l.first[0].values(endpoint, name)) > 0 && slices.ContainsFunc(l.others, func(run *cleanRun) bool {
		return len(run.at(endpoint)) >= len(l.first[0].at(endpoint)) && len(run.values(endpoint, name)) == 0
	})
}

// fewValues reports whether two sets agree on a field, or one lacks it.
func (l *Lesson) fewValues(endpoint history.Endpoint, name string) bool {
	var seen []string
	for _, run := range slices.Concat(l.first[:1], l.others) {
		if len(run.at(endpoint)) == 0 {
			continue
		}
		values := strings.Join(run.values(endpoint, name), "\n")
		if values == "" || slices.Contains(seen, values) {
			return true
		}
		seen = append(seen, values)
	}
	return false
}

// followingNumbers returns the numbers in a run's texts that no other set has there.
// There are none unless the first set has such numbers in both of its runs.
func (l *Lesson) followingNumbers(run *cleanRun, endpoint history.Endpoint, name string) []string {
	inTexts := func(run *cleanRun) []string { return numbersIn(strings.Join(run.values(endpoint, name), "\n")) }
	peculiar := func(run *cleanRun) []string {
		numbers := inTexts(run)
		var noCounters []string
		for _, rival := range l.rivals(run, endpoint, name) {
			numbers = unmatched(numbers, inTexts(rival), 0)
			noCounters = append(noCounters, unmatched(numbers, inTexts(rival), counterSlack(run, rival))...)
		}
		return slices.DeleteFunc(numbers, func(number string) bool { return !slices.Contains(noCounters, number) })
	}
	repeated := peculiar(l.first[0])
	for _, again := range l.first[1:] {
		numbers := inTexts(again)
		repeated = slices.DeleteFunc(repeated, func(number string) bool { return !slices.Contains(numbers, number) })
	}
	if len(repeated) == 0 || run == l.first[0] {
		return repeated
	}
	return peculiar(run)
}

// amounts lists a run's own amount, and its numbers that differ between sets.
func (l *Lesson) amounts(run *cleanRun) []string {
	amounts := []string{strconv.Itoa(run.params.Amount), canonical(fmt.Sprint(float64(run.params.Amount) / 100))}
	for _, endpoint := range run.endpoints() {
		for _, name := range fieldNames(run.paramsAt(endpoint)) {
			if l.stable(endpoint, name) && !l.fewValues(endpoint, name) && l.differsBetweenSets(endpoint, name) {
				amounts = append(amounts, run.values(endpoint, name)...)
			}
		}
	}
	return amounts
}

// counterSlack is how far a counter of requests or effects can differ between two runs,
// because one has a write more or sends them in another order. A difference that small shows nothing.
func counterSlack(a, b *cleanRun) float64 {
	return float64(max(len(a.h.Requests), len(b.h.Requests), len(a.h.Committed()), len(b.h.Committed())) - 1)
}

// unmatched returns the values that others lacks. Whole numbers that are within the slack of each other match.
func unmatched(values, others []string, slack float64) []string {
	var counts []float64
	for _, other := range others {
		if n, isCount := countOf(other); isCount {
			counts = append(counts, n)
		}
	}
	return slices.DeleteFunc(slices.Clone(values), func(value string) bool {
		if n, isCount := countOf(value); isCount {
			return slices.ContainsFunc(counts, func(other float64) bool { return math.Abs(n-other) <= slack })
		}
		return slices.Contains(others, value)
	})
}

func countOf(value string) (n float64, isCount bool) {
	n, isNumber := numberOf(value)
	return n, isNumber && n == math.Trunc(n)
}

// followingContent is a text that two clean effects share if they are alike in all that follows the operation.
func followingContent(e history.CleanEffect) string {
	names := slices.DeleteFunc(slices.Clone(e.Part), func(word history.Word) bool {
		return !slices.ContainsFunc(e.Follows, func(f history.Field) bool { return f.Name == word.Field })
	})
	return fmt.Sprint(e.Kind, e.Follows, names)
}
