package learn

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/retrydrill/retrydrill/internal/content"
	"github.com/retrydrill/retrydrill/internal/history"
)

// column is one field of an endpoint, in all of its effects and in all elements of the lists that the field is in.
type column struct {
	history.Endpoint
	name string
}

// trait is how a column behaves across the clean runs.
type trait struct {
	unsteady history.Unsteady
	// follows is set if it is the same in the runs of one parameter set, and different for every set.
	follows bool
	// carries is set if it holds the same variables in every run of the first set.
	carries bool
	// places lists where it holds numbers that rise or fall with the operation's amount.
	places []string
	// amount is set if it holds the operation's amount in every run.
	amount bool
}

// cells are the values that one run has in a column.
type cells struct {
	run *cleanRun
	// values is sorted. Named counts each with the whole name of its field, and so shows the order of a list.
	values []string
	named  map[sentField]int
}

func (run *cleanRun) cells() map[column]*cells {
	all := map[column]*cells{}
	for _, s := range run.effects {
		for name, value := range s.Params {
			c := column{s.Endpoint, content.Column(name)}
			if all[c] == nil {
				all[c] = &cells{run: run, named: map[sentField]int{}}
			}
			value = content.Canonical(value)
			all[c].values = append(all[c].values, value)
			all[c].named[sentField{s.Endpoint, name, value}]++
		}
	}
	for _, c := range all {
		slices.Sort(c.values)
	}
	return all
}

func (runs cleanRuns) traits() map[column]trait {
	byRun := map[*cleanRun]map[column]*cells{}
	for _, run := range runs.all() {
		byRun[run] = run.cells()
	}
	// A run that made no effect at an endpoint shows nothing of its fields.
	read := func(among []*cleanRun, c column) (all []*cells) {
		for _, run := range among {
			if slices.ContainsFunc(run.effects, func(s sample) bool { return s.Endpoint == c.Endpoint }) {
				all = append(all, cmp.Or(byRun[run][c], &cells{run: run}))
			}
		}
		return all
	}
	traits := map[column]trait{}
	for _, columns := range byRun {
		for c := range columns {
			if _, known := traits[c]; !known {
				traits[c] = traitOf(c, read(runs.first, c), read(runs.sets(), c))
			}
		}
	}
	return traits
}

// traitOf compares a column in the runs of the first parameter set, and in one run of each set.
func traitOf(c column, again, sets []*cells) trait {
	t := trait{unsteady: history.Unsteady{Endpoint: c.Endpoint, Name: c.name}, carries: true}
	for _, other := range again {
		first := again[0]
		t.unsteady.Presence = t.unsteady.Presence || len(first.values) != len(other.values)
		t.unsteady.Value = t.unsteady.Value || !slices.Equal(first.values, other.values)
		t.unsteady.Order = t.unsteady.Order || (!t.unsteady.Value && !maps.Equal(first.named, other.named))
		t.carries = t.carries && slices.Equal(first.variables(), other.variables())
	}
	var distinct []string
	for _, set := range sets {
		distinct = content.AppendNew(distinct, strings.Join(content.Set(set.values), "\n"))
	}
	t.follows = !t.unsteady.Value && len(sets) > 1 && len(distinct) == len(sets)
	t.unsteady.FewValues = !t.unsteady.Value && len(distinct) > 1 && !t.follows

	sets = slices.DeleteFunc(sets, func(set *cells) bool { return len(set.values) == 0 })
	t.places = risingPlaces(again, sets)
	t.amount = !slices.ContainsFunc(slices.Concat(again, sets), func(c *cells) bool { return !c.hasAmount() })
	// Any two numbers rise or fall, so two sets may have shown the two sides of a coin.
	t.unsteady.FewValues = t.unsteady.FewValues || (len(sets) == 2 && len(t.places) > 0 && !t.amount)
	return t
}

func (c *cells) variables() []string {
	return content.VariablesIn(strings.Join(content.Set(c.values), " "))
}

func (c *cells) hasAmount() bool {
	return slices.ContainsFunc(content.Set(c.values), func(value string) bool {
		return slices.ContainsFunc(content.NumbersIn(value), c.run.isAmount)
	})
}

func (run *cleanRun) isAmount(number string) bool {
	return slices.Contains(content.Amounts(run.params), number)
}

// sums adds up the numbers at each place, so that a total shows however it is split into parts or lines.
func (c *cells) sums() map[string]float64 {
	sums := map[string]float64{}
	times := map[string]float64{}
	for _, value := range c.values {
		times[value]++
	}
	for _, value := range content.Set(c.values) {
		for _, p := range content.PlacedIn(value) {
			number, _ := content.NumberOf(p.Number)
			sums[p.Place] += math.Abs(number) * times[value]
		}
	}
	return sums
}

// risingPlaces returns the places whose sums are equal in the runs of one set, and rise or fall with the amount from
// each set to the next. A counter does not, since sets that take the same steps have the same counts.
// Nor does a number that is 0 in one of only two sets: that shows a flag, and no trend.
func risingPlaces(again, sets []*cells) (places []string) {
	if len(sets) < 2 {
		return nil
	}
	slices.SortFunc(sets, func(a, b *cells) int { return a.run.params.Amount - b.run.params.Amount })
	sumsOf := func(all []*cells) (sums []map[string]float64) {
		for _, c := range all {
			sums = append(sums, c.sums())
		}
		return sums
	}
	inSets, inAgain := sumsOf(sets), sumsOf(again)
	for place := range inSets[0] {
		direction := cmp.Compare(inSets[1][place], inSets[0][place])
		follows := direction != 0 && !slices.ContainsFunc(inAgain, func(sums map[string]float64) bool { return sums[place] != inAgain[0][place] })
		follows = follows && (len(sets) > 2 || (inSets[0][place] != 0 && inSets[1][place] != 0))
		for i, sums := range inSets[1:] {
			_, has := sums[place]
			follows = follows && has && cmp.Compare(sums[place], inSets[i][place]) == direction
		}
		if follows {
			places = append(places, place)
		}
	}
	return places
}

// sentField is a field of an endpoint with one of its values.
type sentField struct {
	history.Endpoint
	name, value string
}

// following returns the fields of an effect that follow the operation. Known has those of the run's earlier effects.
func (runs cleanRuns) following(run *cleanRun, s sample, known content.Memo[sentField, history.Field]) (fields []history.Field) {
	for _, name := range content.FieldNames(s.Params) {
		sent := sentField{s.Endpoint, name, s.Params[name]}
		if f := known.Of(sent, func() history.Field { return runs.follows(run, sent) }); f.Name != "" {
			fields = append(fields, f)
		}
	}
	return fields
}

// follows returns how a field follows the operation, or a Field without a name if it does not.
func (runs cleanRuns) follows(run *cleanRun, sent sentField) history.Field {
	t, known := runs.columns[column{sent.Endpoint, content.Column(sent.name)}]
	if !known { // only a further set has it
		t = trait{carries: true, amount: true}
	}
	var f history.Field
	for _, p := range content.PlacedIn(sent.value) {
		switch follows := slices.Contains(t.places, p.Place) || (t.amount && run.isAmount(p.Number)); {
		case follows && p.Place == "":
			f.Number = p.Number
		case follows:
			f.Numbers = content.AppendNew(f.Numbers, p.Number)
		}
	}
	if t.carries {
		f.Carries = content.VariablesIn(sent.value)
	}
	if f.HasNumbers() || len(f.Carries) > 0 || t.follows {
		f.Name = sent.name
	}
	return f
}

func (runs cleanRuns) unsteady() (all []history.Unsteady) {
	for _, c := range slices.SortedFunc(maps.Keys(runs.columns), func(a, b column) int { return cmp.Compare(fmt.Sprint(a), fmt.Sprint(b)) }) {
		if u := runs.columns[c].unsteady; u.Value || u.Presence || u.Order || u.FewValues {
			all = append(all, u)
		}
	}
	return all
}
