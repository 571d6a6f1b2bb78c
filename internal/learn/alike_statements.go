package learn

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/retrydrill/retrydrill/internal/history"
)

// sureRounds is how many rounds of any loop are fault points. A trial may never get to a later round of a loop that waits.
const sureRounds = 3

var digits = regexp.MustCompile(`\d+`)

// formsOf returns the form of each ID: its text without numbers, so that the statements on part_1 and part_2 are alike.
// That of a COMMIT or ROLLBACK includes what it ends.
func formsOf(statements []history.Statement) map[string]string {
	type connection struct {
		store history.Store
		n     int
	}
	forms, open := map[string]string{}, map[connection][]string{}
	for _, s := range statements {
		on := connection{s.Store, s.Connection}
		if _, known := forms[s.ID]; !known {
			forms[s.ID] = digits.ReplaceAllString(s.SQL, "#")
			if s.Ends {
				forms[s.ID] += " after " + strings.Join(slices.Compact(open[on]), "; ")
			}
		}
		if open[on] = append(open[on], forms[s.ID]); s.Ends || s.Result.Committed {
			delete(open, on)
		}
	}
	return forms
}

// waits reports whether a statement only asks again what the round before it asked.
func waits(s, before history.Statement) bool {
	return !s.Result.Changed && !s.Result.Committed && slices.Equal(s.Values, before.Values)
}

// spareAlike marks all but the first, the second and the last of many alike points.
func (s *Store) spareAlike() {
	for n := range middles(manyAlike(s.Points, func(p Point) string { return fmt.Sprint(p.Stalled, " ", p.form) })) {
		s.Points[n-1].Spared = true
	}
}

// numberLateRoundsLast keeps the length of a loop from changing the numbers by which plans and waivers name other statements.
func (s *Store) numberLateRoundsLast() {
	rank := func(p Point) int {
		if p.Occurrence > sureRounds {
			return 1
		}
		return 0
	}
	slices.SortStableFunc(s.Points, func(a, b Point) int { return cmp.Compare(rank(a), rank(b)) })
}

// sparedNotes says how many points get no fault unless they are named.
func (s *Store) sparedNotes() []string {
	spared, example := 0, ""
	for i, p := range s.Points {
		if !p.Spared {
			continue
		}
		spared++
		if example == "" && p.Races && p.Stalled == 0 {
			example = fmt.Sprintf(", as in --scenario store-race/same-operation-statement-%d", i+1)
		}
	}
	if spared == 0 {
		return nil
	}
	return []string{fmt.Sprintf("Of many alike statements, only the first, second and last get faults, so %d are left out. "+
		"One of those gets a fault when it is named%s.", spared, example)}
}
