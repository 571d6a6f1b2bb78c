package resource

import (
	"cmp"
	"maps"
	"math/big"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/retrydrill/retrydrill/internal/contract"
	"github.com/retrydrill/retrydrill/internal/fake/provider"
	"github.com/retrydrill/retrydrill/internal/fake/store"
	"github.com/retrydrill/retrydrill/internal/fields"
)

// test reports whether a list keeps an object.
type test func(*store.Object) bool

func allOf(tests []test) test {
	return func(o *store.Object) bool {
		return !slices.ContainsFunc(tests, func(keeps test) bool { return !keeps(o) })
	}
}

// statedFilters refuses a parameter that the list lacks. Ignoring it would hand a client other people's objects as its own.
func (res *resource) statedFilters(r *provider.Request) (test, *provider.Refusal) {
	params := r.Parameters()
	var tests []test
	for _, name := range slices.Sorted(maps.Keys(params)) {
		_, isFilter := res.Filters[name]
		switch value, inPath := r.PathParams[name]; {
		case isFilter || res.Paging.Has(name):
		case inPath:
			tests = append(tests, orWithout(name, func(o *store.Object) bool { return o.Fields.Text(name) == value }))
		default:
			outsidePath := maps.Clone(res.Filters)
			maps.DeleteFunc(outsidePath, func(name string, _ contract.Filter) bool { return r.PathParams[name] != "" })
			return nil, provider.Invalidf("retrydrill's %s has no parameter %s. Its filters are: %s.", res.Name, name, namesOf(outsidePath))
		}
	}
	for _, name := range slices.Sorted(maps.Keys(res.Filters)) {
		filter := res.Filters[name]
		if switchedOn(params.Text(filter.Inclusive)) {
			filter.Is = map[contract.Relation]contract.Relation{contract.Above: contract.AtLeast, contract.Below: contract.AtMost}[filter.Is]
		}
		keeps, refused := testOf(name, filter, cmp.Or(params.Text(name), filter.Default))
		if refused != nil {
			return nil, refused
		}
		if _, inPath := r.PathParams[name]; inPath {
			keeps = orWithout(name, keeps)
		}
		tests = append(tests, keeps)
	}
	return allOf(tests), nil
}

// orWithout keeps an object that lacks the field of a path's parameter, as one under `objects` may.
func orWithout(name string, keeps test) test {
	return func(o *store.Object) bool { return !o.Fields.Has(name) || keeps(o) }
}

func namesOf(filters contract.Filters) string {
	return cmp.Or(strings.Join(slices.Sorted(maps.Keys(filters)), ", "), "none")
}

func switchedOn(value string) bool { return value == "1" || strings.EqualFold(value, "true") }

var rangeSigns = map[string]contract.Relation{
	">": contract.Above, ">=": contract.AtLeast, "<": contract.Below, "<=": contract.AtMost, "": contract.SameDay,
}

func testOf(name string, filter contract.Filter, sent string) (test, *provider.Refusal) {
	switch {
	case sent == "" || sent == filter.Any:
		return allOf(nil), nil
	case filter.Accepts != nil && !filter.Accepts.MatchString(sent):
		return nil, provider.Invalidf("retrydrill does not take %q for %s. It must match %s.", sent, name, filter.Accepts)
	case len(filter.Fields) == 0:
		return allOf(nil), nil
	case sent == filter.None:
		hasSome := inFields(filter, func(string) bool { return true })
		return func(o *store.Object) bool { return !hasSome(o) }, nil
	}
	equal := func(held, wanted string) bool {
		return held == wanted || filter.AnyCase && strings.EqualFold(held, wanted)
	}
	switch filter.Is {
	case contract.Search:
		return search(name, filter, sent)
	case contract.Equal:
		return inFields(filter, func(held string) bool { return equal(held, sent) }), nil
	case contract.AllOf:
		var tests []test
		for wanted := range strings.SplitSeq(sent, ",") {
			tests = append(tests, inFields(filter, func(held string) bool { return equal(held, strings.TrimSpace(wanted)) }))
		}
		return allOf(tests), nil
	case contract.Range:
		bound := strings.TrimLeft(sent, "<>=")
		filter.Is, sent = rangeSigns[strings.TrimSuffix(sent, bound)], bound
	}
	compare, readable := comparer(sent, filter.Is == contract.SameDay)
	if !readable || filter.Is == "" {
		return nil, provider.Invalidf("retrydrill cannot read %q as the number or the time that %s needs.", sent, name)
	}
	return inFields(filter, func(held string) bool {
		order, comparable := compare(held)
		return comparable && slices.Contains(passing[filter.Is], order)
	}), nil
}

// passing lists the results of a comparison that each relation keeps.
var passing = map[contract.Relation][]int{
	contract.Above: {1}, contract.AtLeast: {0, 1}, contract.Below: {-1}, contract.AtMost: {-1, 0}, contract.SameDay: {0},
}

func inFields(filter contract.Filter, passes func(held string) bool) test {
	return func(o *store.Object) bool {
		return slices.ContainsFunc(filter.Fields, func(path string) bool { return slices.ContainsFunc(textsAt(o.Fields, path), passes) })
	}
}

// textsAt follows a dotted path through every element of the lists on its way.
func textsAt(value any, path string) (texts []string) {
	if list, ok := value.([]any); ok {
		for _, item := range list {
			texts = append(texts, textsAt(item, path)...)
		}
		return texts
	}
	if value == nil {
		return nil
	}
	if path == "" {
		return []string{fields.Text(value)}
	}
	object, _ := fields.AsMap(value)
	first, rest, _ := strings.Cut(path, ".")
	return textsAt(object[first], rest)
}

var decimal = regexp.MustCompile(`^-?\d{1,30}(\.\d{1,30})?$`)

// comparer compares what an object holds with a number or a time. A date without a time stands for its whole day,
// and parts of a second do not count, as objects' times have none.
func comparer(sent string, byDay bool) (compare func(held string) (order int, comparable bool), readable bool) {
	if bound, isNumber := readNumber(sent); isNumber {
		return func(held string) (int, bool) {
			n, ok := readNumber(held)
			return n.Cmp(bound), ok
		}, true
	}
	unit := time.Second
	if byDay || len(sent) == len(time.DateOnly) {
		unit = 24 * time.Hour
	}
	bound, isTime := readTime(sent)
	return func(held string) (int, bool) {
		at, ok := readTime(held)
		return at.Truncate(unit).Compare(bound.Truncate(unit)), ok
	}, isTime
}

func readNumber(text string) (*big.Rat, bool) {
	if !decimal.MatchString(text) {
		return new(big.Rat), false
	}
	return new(big.Rat).SetString(text)
}

func readTime(text string) (time.Time, bool) {
	for _, layout := range []string{time.RFC3339, time.RFC1123Z, "2006-01-02T15:04:05", time.DateTime, time.DateOnly} {
		if at, err := time.Parse(layout, text); err == nil {
			return at, true
		}
	}
	return time.Time{}, false
}
