package attribute

import (
	"cmp"
	"slices"
	"strings"

	"github.com/retrydrill/retrydrill/internal/aim"
	"github.com/retrydrill/retrydrill/internal/content"
	"github.com/retrydrill/retrydrill/internal/history"
)

// Way is how a field differs from the clean run's.
type Way int

// The ways.
const (
	Changed Way = iota
	Dropped
	Added
	// Reordered is said of a list that has the same elements.
	Reordered
	// Reworded is said of a text that still carries the operation's values.
	Reworded
)

// Difference is how an effect differs from the clean run's in one field.
type Difference struct {
	Field string
	Way   Way
	// Got and Want are masked. Lacks is the variable or number that Got should carry and does not, if there is one.
	Got, Want, Lacks string
	// Follows is set if what differs follows the operation.
	Follows bool
	Bearing Bearing
	// AmongOthers is set if another operation, rather than a retry, may be its cause.
	AmongOthers bool
	// clean is the index in the set of the effect that it was compared with.
	clean int
}

// Name is what a config lists the difference by. A list's order has a name of its own, so that it can be ignored
// while the elements are still compared.
func (d Difference) Name() string {
	if d.Way == Reordered {
		return content.OrderOf + content.Column(d.Field)
	}
	return content.Column(d.Field)
}

// comparison is how an effect stands to the clean run of its operation's parameter set.
type comparison struct {
	// parts holds the indexes of the clean effects that it may be.
	parts []int
	// differences holds how it differs from each clean effect of its endpoint, the closest first.
	// If it agrees with one that it names, those that it does not name are left out.
	differences [][]Difference
	// suspects remembers what is left of those after some number of fresh clean runs, and reruns how those runs differ themselves.
	suspects map[int][]Difference
	reruns   map[rerun][]Difference
}

// column is a field of an endpoint, without its positions in lists.
type column struct {
	history.Endpoint
	name string
}

func (a *Account) compare(e *history.Effect) *comparison {
	if c := a.comparisons[e.N]; c != nil {
		return c
	}
	c := &comparison{parts: a.Parts(e.Kind), suspects: map[int][]Difference{}, reruns: map[rerun][]Difference{}}
	a.comparisons[e.N] = c
	endpoint := a.H.EndpointOf(e)
	candidates := keep(c.parts, func(part int) bool { return a.Set.Effects[part].Endpoint == endpoint })
	if len(candidates) == 0 {
		return c
	}
	got := a.contentOf(e)
	// An effect that agrees with the part that it names need not be compared with every other.
	if namesakes := a.namesakes(candidates, got); len(namesakes) == len(candidates) || !a.compareWith(c, e, got, namesakes) {
		a.compareWith(c, e, got, candidates)
	}
	return c
}

// namesakes returns the parts whose name some fields have, or may have once their lists are in another order.
func (a *Account) namesakes(parts []int, got history.Content) []int {
	outsideLists := func(part int) []history.Word {
		name := a.Set.Effects[part].Part
		if i := slices.IndexFunc(name, func(word history.Word) bool { return content.Column(word.Field) != word.Field }); i >= 0 {
			return name[:i]
		}
		return name
	}
	return aim.WithName(got.Params, parts, outsideLists)
}

// compareWith fills in a comparison with some parts, and reports whether the effect has the name of one and agrees with it.
func (a *Account) compareWith(c *comparison, e *history.Effect, got history.Content, candidates []int) (agrees bool) {
	var fitting, named []int
	c.differences = nil
	for _, part := range candidates {
		clean := &a.Set.Effects[part]
		differences, aligned := a.trial.differAligned(clean, got)
		differences = a.weigh(e, part, differences)
		// The order of a list does not tell one part from another.
		if aim.HasName(aligned.Params, clean.Part) {
			named = append(named, part)
			agrees = agrees || len(differences) == 0
		}
		if !slices.ContainsFunc(differences, func(d Difference) bool { return d.Follows && (d.Bearing == Harmful || d.Bearing == Open) }) {
			fitting = append(fitting, part)
		}
		c.differences = append(c.differences, differences)
	}
	slices.SortStableFunc(c.differences, closer)
	if c.parts = candidates; len(fitting) > 0 {
		c.parts = fitting
	}
	if both := keep(c.parts, func(part int) bool { _, found := slices.BinarySearch(named, part); return found }); len(both) > 0 {
		c.parts = both
	} else if len(fitting) > 0 { // its name and its numbers disagree, and either may be a counter
		c.parts = slices.Sorted(slices.Values(slices.Concat(fitting, named)))
	}
	return agrees
}

// closer orders lists of differences by how many of the gravest they have.
func closer(a, b []Difference) int {
	for _, bearing := range []Bearing{Harmful, Open, Noted} {
		has := func(d Difference) bool { return d.Bearing == bearing }
		if order := cmp.Compare(len(keep(a, has)), len(keep(b, has))); order != 0 {
			return order
		}
	}
	return cmp.Compare(len(a), len(b))
}

// anothers is put before the kind in the variable of an id that belongs to another operation.
const anothers = "another operation's "

// contentOf masks an effect's fields as those of a clean run with this operation would be.
func (a *Account) contentOf(e *history.Effect) history.Content {
	if a.reader == nil {
		a.reader = a.trial.makers.Reader(a.H, a.values, func(maker *history.Effect) string {
			if a.isAnothers(maker) {
				return content.IDOf(anothers + maker.Kind)
			}
			return content.IDOf(maker.Kind)
		})
	}
	return a.reader.Read(e)
}

// isAnothers reports whether an effect is one that another operation made for itself, unlike a customer whom both share.
func (a *Account) isAnothers(e *history.Effect) bool {
	owner := a.trial.owners[e.N]
	if owner == nil || owner.N == a.N || a.Interchangeable(e) {
		return false
	}
	masked := a.values.Mask(content.Joined(a.H.ParamsOf(e)))
	sameCustomer := slices.ContainsFunc(content.VariablesIn(masked), func(variable string) bool {
		return variable == content.Email || variable == content.Name || variable == content.Phone
	})
	return a.Role(e.Kind) == history.Money || owner.HasAmount(e.Kind) || (owner.values.Mask(masked) != masked && !sameCustomer)
}

// differ lists how some fields differ from a clean effect's, but for the ways in which clean runs differ among themselves.
func (t *trial) differ(clean *history.CleanEffect, got history.Content) []Difference {
	differences, _ := t.differAligned(clean, got)
	return differences
}

// differAligned is differ, and also returns the fields with their lists in the clean effect's order.
func (t *trial) differAligned(clean *history.CleanEffect, got history.Content) ([]Difference, history.Content) {
	differences := t.differInPlace(clean, got)
	var reordered []Difference
	tried := map[string]bool{}
	for i := 0; i < len(differences); i++ {
		for _, list := range content.ListsAround(differences[i].Field) {
			if tried[list] {
				continue
			}
			tried[list] = true
			aligned, moved, found := t.align(list, clean, got)
			if !found {
				continue
			}
			if name := strings.TrimSuffix(list, "."); moved && !t.shuffles(clean.Endpoint, name) {
				reordered = append(reordered, Difference{Field: name, Way: Reordered})
			}
			got, differences, i = aligned, t.differInPlace(clean, aligned), -1
			break
		}
	}
	return append(differences, reordered...), got
}

func (t *trial) differInPlace(clean *history.CleanEffect, got history.Content) (differences []Difference) {
	for name := range clean.Params {
		if d, differs := t.differField(clean, name, got, name); differs {
			differences = append(differences, d)
		}
	}
	for name, value := range got.Params {
		if _, known := clean.Params[name]; known || t.comesAndGoes(clean.Endpoint, name) {
			continue
		}
		// A further line in a list of the operation's lines.
		follows := slices.ContainsFunc(clean.Follows, func(f history.Field) bool {
			return content.Column(f.Name) == content.Column(name) && (f.Number != "" || (len(f.Carries)+len(f.Numbers) > 0 && lacking(f, value) == ""))
		})
		differences = append(differences, Difference{Field: name, Way: Added, Got: value, Follows: follows})
	}
	slices.SortFunc(differences, func(a, b Difference) int { return cmp.Compare(a.Field, b.Field) })
	return differences
}

// differField compares one field of a clean effect with a field that has the same name, or that of another element of its list.
func (t *trial) differField(clean *history.CleanEffect, name string, got history.Content, gotName string) (d Difference, differs bool) {
	d = Difference{Field: name, Got: got.Params[gotName], Want: clean.Params[name]}
	gotLiteral, wantLiteral := got.Literal[gotName], clean.Literal[name]
	if d.Got == d.Want || content.Same(t.briefs.Of(d.Got, func() string { return content.Brief(d.Got) }), d.Want) {
		return d, false
	}
	// A number may equal the id of an effect by chance, and is masked as that.
	byChance := len(content.PlacedIn(cmp.Or(gotLiteral, wantLiteral))) > 0
	if byChance && content.Same(cmp.Or(gotLiteral, d.Got), cmp.Or(wantLiteral, d.Want)) {
		return d, false
	}
	var f history.Field
	if i := slices.IndexFunc(clean.Follows, func(f history.Field) bool { return f.Name == name }); i >= 0 {
		f = clean.Follows[i]
	}
	unsteady := t.unsteady[column{clean.Endpoint, content.Column(name)}]
	switch d.Lacks = lacking(f, d.Got); {
	case d.Got == "":
		d.Way, d.Follows = Dropped, f.Name != ""
		return d, !unsteady.Presence
	case d.Lacks != "":
		d.Follows = true
		return d, true
	case len(f.Carries)+len(f.Numbers) > 0 && !content.DecimalChanged(d.Want, d.Got):
		d.Way = Reworded
	}
	return d, !unsteady.Value
}

// lacking returns the first number or variable that a field must hold and a masked value does not, if there is one.
func lacking(f history.Field, value string) string {
	if f.HasNumbers() && !content.HasNumbers(f, value) {
		return f.Number + strings.Join(keep(f.Numbers, func(n string) bool { return !slices.Contains(content.NumbersIn(value), n) }), " and ")
	}
	if i := slices.IndexFunc(f.Carries, func(variable string) bool { return !strings.Contains(value, variable) }); i >= 0 {
		return f.Carries[i]
	}
	return ""
}

// comesAndGoes reports whether clean runs differ in having a field. In an object whose keys are random, they do for any.
func (t *trial) comesAndGoes(endpoint history.Endpoint, name string) bool {
	parent := func(name string) string { return name[:strings.LastIndex(name, ".")+1] }
	name = content.Column(name)
	return slices.ContainsFunc(t.h.Setting.Unsteady, func(u history.Unsteady) bool {
		return u.Endpoint == endpoint && u.Presence && (u.Name == name || (parent(name) != "" && parent(u.Name) == parent(name)))
	})
}

// shuffles reports whether clean runs differ in the order of a list.
func (t *trial) shuffles(endpoint history.Endpoint, list string) bool {
	return slices.ContainsFunc(t.h.Setting.Unsteady, func(u history.Unsteady) bool {
		return u.Endpoint == endpoint && u.Order && content.Covers(list, u.Name)
	})
}
