package check

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/retrydrill/retrydrill/internal/history"
)

// ownKind returns what is known of a kind, if it is one that the target makes in its own store.
func (a *account) ownKind(kind string) (own history.OwnKind, isOwn bool) {
	i := slices.IndexFunc(a.h.Setting.Own, func(own history.OwnKind) bool { return own.Kind == kind })
	if i < 0 {
		return own, false
	}
	return a.h.Setting.Own[i], true
}

func (a *account) isOwn(kind string) bool {
	_, isOwn := a.ownKind(kind)
	return isOwn
}

// ownExpectations returns the expectations of the target's own kinds that this trial can judge.
func (a *account) ownExpectations() []history.Expectation {
	return slices.DeleteFunc(slices.Clone(a.expect), func(e history.Expectation) bool { return !a.isOwn(e.Kind) || a.mixed(e.Kind) })
}

// mixed reports whether the readings of a kind may have another operation's rows in them.
func (a *account) mixed(kind string) bool {
	own, _ := a.ownKind(kind)
	return slices.ContainsFunc(a.others, func(other *account) bool { return own.ListsOthers || (own.ListsOtherTenants && other.ID == a.ID) })
}

// unread reports whether the last reading of a kind failed, or none was taken. Then nothing shows that a row is missing.
func (a *account) unread(kind string) bool {
	for _, r := range slices.Backward(a.h.Readings) {
		if r.Operation == a.N && r.Kind == kind {
			return r.Error != ""
		}
	}
	return true
}

// readingAfter returns the reading by which a claim at that moment is judged: the first that began after it.
func (a *account) readingAfter(kind string, at history.Moment) (r history.Reading, found bool) {
	readings := a.h.ReadingsOf(a.N, kind)
	i := slices.IndexFunc(readings, func(r history.Reading) bool { return at.Before(r.Began) })
	if i < 0 {
		return r, false
	}
	return readings[i], true
}

// rowsDone counts the rows that stand towards a kind's minimum. At a claim, a row that an earlier reading showed
// counts too: a rival may just be replacing it. Without a reading that could show a lack, none is lacking.
func (a *account) rowsDone(expected history.Expectation, before history.Moment) int {
	until := a.h.LastReading(a.N, expected.Kind)
	found := !a.unread(expected.Kind)
	if before != end {
		until, found = a.readingAfter(expected.Kind, before)
	}
	switch {
	case !found || a.mixed(expected.Kind):
		return expected.Min
	case a.showsOnlyOriginal(expected.Kind, until):
		return 0
	case before == end:
		return a.standingRows(until)
	}
	most := 0
	for _, r := range a.h.ReadingsOf(a.N, expected.Kind) {
		if !until.Began.Before(r.Began) {
			most = max(most, r.Count)
		}
	}
	return most
}

// showsOnlyOriginal reports whether a revision, which has only rows to show for itself, is in none of them up to a reading,
// though the original's amount or text is.
func (a *account) showsOnlyOriginal(kind string, until history.Reading) bool {
	return a.revision && len(a.h.Setting.Contracts) == 0 && shows(until, a.sibling.Params) &&
		!slices.ContainsFunc(a.h.ReadingsOf(a.N, kind), func(r history.Reading) bool {
			return !until.Began.Before(r.Began) && (shows(r, a.Params) || r.Count > len(r.Rows))
		})
}

// standingRows is a reading's count without the rows that effects of another kind take back.
func (a *account) standingRows(r history.Reading) int {
	standing := r.Count
	for _, undo := range a.expect {
		if undo.Undoes == r.Kind {
			undoing := len(a.made(undo.Kind, end)) + a.h.LastReading(a.N, undo.Kind).Count
			standing -= max(0, undoing-undo.Min)
		}
	}
	return max(0, standing)
}

// mostRows returns how many rows of a kind the operation may have, or a negative number if there is no bound.
// A revision's rows are listed with the original's.
func (a *account) mostRows(expected history.Expectation) int {
	switch {
	case expected.Max > 0 && a.mayRepeat():
		return -1
	case a.sibling != nil:
		return 2 * expected.Max
	}
	return expected.Max
}

// requiredRows returns the last reading of the first required kind that has a row standing.
func (a *account) requiredRows() (r history.Reading, found bool) {
	for _, expected := range a.ownExpectations() {
		if r := a.h.LastReading(a.N, expected.Kind); expected.Min > 0 && a.standingRows(r) > 0 {
			return r, true
		}
	}
	return r, false
}

// onlyRows reports whether the operation calls for nothing of a destination, so that its rows say whether it happened.
func (a *account) onlyRows() bool {
	return len(a.h.Setting.Own) > 0 && !slices.ContainsFunc(a.expect, func(e history.Expectation) bool { return e.Min > 0 && !a.isOwn(e.Kind) })
}

// hasEffect reports whether the operation has an effect at a destination or, without destinations, a row.
func (a *account) hasEffect() bool {
	return len(a.effects) > 0 || (len(a.h.Setting.Contracts) == 0 && slices.ContainsFunc(a.h.Setting.Own, func(own history.OwnKind) bool {
		return a.h.LastReading(a.N, own.Kind).Count > 0
	}))
}

// rowNumbers returns the numbers of the operation's own effects that the last readings show, and of the extra ones among them.
func (a *account) rowNumbers() (standing, extra []int) {
	for _, own := range a.h.Setting.Own {
		var ns []int
		for _, e := range a.h.OwnEffects(a.N, own.Kind) {
			if !e.Gone.Happened() {
				ns = append(ns, e.N)
			}
		}
		standing = append(standing, ns...)
		if most := a.mostRows(a.expectation(own.Kind)); most >= 0 && len(ns) > most && !a.mixed(own.Kind) {
			extra = append(extra, ns[most:]...)
		}
	}
	return standing, extra
}

// namesRow reports whether a receipt stands in one of the operation's rows.
func (a *account) namesRow(receipt string) bool {
	return slices.ContainsFunc(a.h.Readings, func(r history.Reading) bool {
		return r.Operation == a.N && slices.ContainsFunc(r.Rows, func(row history.Row) bool { return hasWord(row.Text, receipt) })
	})
}

// readingDoubt tells of own effects that could not be counted.
func (a *account) readingDoubt() string {
	for _, r := range a.h.Readings {
		if r.Operation == a.N && r.Error != "" {
			return fmt.Sprintf("The action under effects.%s failed, so the operation's effects of that kind are not known: %s", r.Kind, r.Error)
		}
	}
	for _, own := range a.h.Setting.Own {
		if a.mixed(own.Kind) {
			return fmt.Sprintf("The trial has several operations, whose effects cannot be told apart. %s", tellMixed(own))
		}
	}
	return ""
}

func tellMixed(own history.OwnKind) string {
	if own.ListsOthers {
		return fmt.Sprintf("The action under effects.%s also lists rows for an id that was never delivered. Make it select by DRILL_OP.", own.Kind)
	}
	return fmt.Sprintf("The action under effects.%s also lists rows for the same id of another tenant. Make it select by DRILL_TENANT too.", own.Kind)
}

// shows reports whether one of a reading's rows has the amount or the text of some parameters.
func shows(r history.Reading, params history.Params) bool {
	inUnits := fmt.Sprintf("%.2f", float64(params.Amount)/100)
	return params.Text != "" && slices.ContainsFunc(r.Rows, func(row history.Row) bool {
		numbers := numbersIn(row.Text)
		return strings.Contains(row.Text, params.Text) || slices.Contains(numbers, strconv.Itoa(params.Amount)) || slices.Contains(numbers, canonical(inUnits))
	})
}

// tellRows says what a reading showed: "2 bookings (7 and 8)".
func tellRows(r history.Reading) string {
	var ids []string
	for _, row := range r.Rows {
		ids = append(ids, row.ID)
	}
	switch {
	case r.Count == 0:
		return "no " + r.Kind
	case r.Count > len(ids):
		return count(r.Count, r.Kind)
	}
	return fmt.Sprintf("%s (%s)", count(r.Count, r.Kind), listed(ids))
}
