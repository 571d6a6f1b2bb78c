package check

import (
	"fmt"
	"slices"
	"strings"

	"github.com/retrydrill/retrydrill/internal/history"
)

// Notes says what was learned from the clean runs, and what was assumed.
func (l *Lesson) Notes() []string {
	var notes []string
	if len(l.others) > 0 { // one run cannot show what follows the operation
		for _, endpoint := range l.endpoints() {
			notes = append(notes, l.fieldsNote(endpoint))
		}
		notes = slices.Compact(notes) // one request may make effects of several kinds
	}
	var atOnce []string
	for _, w := range l.Writes {
		if len(w.Beside) > 0 {
			atOnce = append(atOnce, w.Route)
		}
	}
	if len(atOnce) > 0 {
		notes = append(notes, fmt.Sprintf("The writes to %s go out at once, so their order is not judged.", listed(sortedSet(atOnce))))
	}
	return slices.Concat(notes, l.alikeNotes(), l.mailNotes(), l.freeNotes(), l.expectNotes(), l.ownNotes())
}

// endpoints lists those of the writes, in their order, and then the payer's and those that only other sets reach.
func (l *Lesson) endpoints() []history.Endpoint {
	var endpoints []history.Endpoint
	add := func(endpoint history.Endpoint) {
		if !slices.Contains(endpoints, endpoint) {
			endpoints = append(endpoints, endpoint)
		}
	}
	for _, w := range l.Writes {
		if !w.Free || l.first[0].count(w.Kind) > 0 {
			add(history.Endpoint{Destination: w.Destination, Route: w.Route, Kind: w.Kind})
		}
	}
	for _, run := range l.runs() {
		for _, endpoint := range run.endpoints() {
			add(endpoint)
		}
	}
	return endpoints
}

func (l *Lesson) fieldsNote(endpoint history.Endpoint) string {
	var following, naming []string
	for _, set := range l.sets {
		for _, e := range set.Effects {
			if e.Endpoint != endpoint {
				continue
			}
			for _, f := range e.Follows {
				following = append(following, f.Name)
			}
			for _, word := range e.Part {
				naming = append(naming, word.Field)
			}
		}
	}
	note := fmt.Sprintf("From the clean runs, %s is checked in %s.", endpoint.Route, listed(sortedSet(following)))
	if len(following) == 0 {
		note = fmt.Sprintf("From the clean runs, nothing in %s follows the operation, so its content is not checked.", endpoint.Route)
	}
	if len(naming) > 0 {
		note += fmt.Sprintf(" Its parts are told apart by %s.", listed(sortedSet(naming)))
	}
	if len(following) > 0 {
		note += " Other fields may differ."
	}
	return note
}

// freeNotes tells what the payer did in the clean run, and which effects may repeat.
func (l *Lesson) freeNotes() (notes []string) {
	if len(l.first) == 0 {
		return nil
	}
	run := l.first[0]
	var kinds []string
	for _, s := range run.free {
		if !s.request.ByPayer() {
			kinds = append(kinds, s.Kind)
		}
	}
	if len(kinds) > 0 {
		notes = append(notes, fmt.Sprintf("Effects that cost nothing may repeat: %s. To count them, list them under expect.", listed(sortedSet(kinds))))
	}
	if run.h.Paid(1) {
		notes = append(notes, "The harness plays the payer: once for each operation, it pays the last session or intent that the target's replies showed.")
	} else if slices.Contains(kinds, "checkout") || slices.Contains(kinds, "intent") {
		notes = append(notes, "The payer paid nothing: no reply or status showed the id, URL or client secret of an open session or intent.")
	}
	return notes
}

// expectNotes tells of an expectation that the user may want to correct: any but one effect of one kind.
func (l *Lesson) expectNotes() []string {
	if l.stated != nil || (len(l.Expect) == 1 && l.Expect[0].Max == 1) {
		return nil
	}
	var required, optional []string
	for _, e := range l.Expect {
		if e.Min > 0 {
			required = append(required, fmt.Sprintf("%s: %d", e.Kind, e.Min))
		} else {
			optional = append(optional, e.Kind)
		}
	}
	note := fmt.Sprintf("From the clean run, {%s} is taken to be required", strings.Join(required, ", "))
	if len(optional) > 0 {
		note += fmt.Sprintf(", and %s to be optional, as in get-or-create", listed(optional))
	}
	note += "."
	if slices.ContainsFunc(l.sets, func(set history.CleanSet) bool { return set.Expect != nil }) {
		note += " Other parameters call for other effects, so each operation is held to its own clean run."
	}
	return []string{note + " If that is wrong, list every kind under expect."}
}

// listed joins names as a sentence does, and counts those beyond the first few.
func listed(names []string) string {
	const most = 8
	if len(names) > most {
		names = append(slices.Clone(names[:most-1]), fmt.Sprintf("%d more", len(names)-most+1))
	}
	if len(names) < 2 {
		return strings.Join(names, "")
	}
	return strings.Join(names[:len(names)-1], ", ") + " and " + names[len(names)-1]
}
