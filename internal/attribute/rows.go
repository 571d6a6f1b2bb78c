package attribute

import (
	"slices"

	"github.com/retrydrill/retrydrill/internal/content"
	"github.com/retrydrill/retrydrill/internal/history"
)

// The target's own rows are effects like any other. But they are read, not seen: all that is known of one is that it
// was made between two readings. This file has what follows from that.

// addRows adds the operation's rows to its effects. A revision's are listed with the original's, so both accounts have them all.
func (a *Account) addRows() {
	for _, own := range a.H.Setting.Own {
		i := slices.IndexFunc(a.Expect, func(e history.Expectation) bool { return e.Kind == own.Kind })
		if i < 0 {
			continue
		}
		switch expected := &a.Expect[i]; {
		case a.Mixed(own):
			expected.Min = 0
			continue
		case expected.Max <= 0 || a.Sibling == nil:
		case a.Revision:
			expected.Max *= 2
		default:
			expected.Max = -1
		}
		a.Effects = append(a.Effects, a.H.OwnEffects(a.N, own.Kind)...)
	}
}

// OwnKind returns what is known of a kind, if it is one that the target makes in its own store.
func (a *Account) OwnKind(kind string) (own history.OwnKind, isOwn bool) {
	i := slices.IndexFunc(a.H.Setting.Own, func(own history.OwnKind) bool { return own.Kind == kind })
	if i < 0 {
		return own, false
	}
	return a.H.Setting.Own[i], true
}

// Mixed reports whether the readings of a kind may have another operation's rows in them.
func (a *Account) Mixed(own history.OwnKind) bool {
	return slices.ContainsFunc(a.Others, func(other *Account) bool { return own.ListsOthers || (own.ListsOtherTenants && other.ID == a.ID) })
}

// ReadingOf returns the reading that first showed a row.
func (a *Account) ReadingOf(row *history.Effect) history.Reading {
	i := slices.IndexFunc(a.H.Readings, func(r history.Reading) bool {
		return r.Operation == row.Operation && r.Kind == row.Kind && r.Ended == row.At
	})
	return a.H.Readings[i]
}

// ReadingAt returns the reading that shows how things stood at a moment: the first that began after it or, for the End, the last.
// There is none if that one failed.
func (a *Account) ReadingAt(kind string, at history.Moment) (r history.Reading, found bool) {
	for _, reading := range a.H.Readings {
		if reading.Operation != a.N || reading.Kind != kind {
			continue
		}
		if at == End {
			r, found = reading, reading.Error == ""
		} else if at.Before(reading.Began) && reading.Error == "" {
			return reading, true
		}
	}
	return r, found
}

// ShowsOnlyOriginal reports whether a revision, which has only rows to show for itself, is in none of them up to a reading,
// though the original's amount or text is.
func (a *Account) ShowsOnlyOriginal(until history.Reading) bool {
	return a.Revision && a.H.Setting.OnlyRows() && content.RowsShow(until, a.Sibling.Params) &&
		!slices.ContainsFunc(a.H.ReadingsOf(a.N, until.Kind), func(r history.Reading) bool {
			return !until.Began.Before(r.Began) && (content.RowsShow(r, a.Params) || r.Count > len(r.Rows))
		})
}

// overwritten returns a difference if the last reading has the changed parameters in place of the original ones that an earlier one had.
func (a *Account) overwritten(row *history.Effect) []Difference {
	last := a.H.LastReading(a.N, row.Kind)
	only := func(r history.Reading, has, lacks history.Params) bool {
		return content.RowsShow(r, has) && !content.RowsShow(r, lacks)
	}
	if a.Sibling != nil || last.Count != len(last.Rows) || !only(last, a.Changed, a.Params) ||
		!slices.ContainsFunc(a.H.ReadingsOf(a.N, row.Kind), func(r history.Reading) bool { return only(r, a.Params, a.Changed) }) {
		return nil
	}
	return []Difference{{Got: last.Rows[0].Text, Follows: true, Bearing: Harmful}}
}

// coversRow reports whether a row was there before a claim's action began, or came without another delivery.
// A delivery that ran beside it may have been a fresh try.
func (a *Account) coversRow(c history.Claim, row *history.Effect) bool {
	began := c.At
	if !c.IsStatus() {
		began = a.H.Delivery(c.Delivery).Began
	}
	return a.Sibling == nil && (row.At.Before(began) || !slices.ContainsFunc(a.Deliveries, func(d history.Delivery) bool {
		return d.N != c.Delivery && d.Began.Before(row.At) && began.Before(d.Ended)
	}))
}

// DeliveriesDuring returns the operation's deliveries that were open between a reading and the one before it.
func (a *Account) DeliveriesDuring(r history.Reading) []history.Delivery {
	return keep(a.H.Deliveries, func(d history.Delivery) bool { return d.Operation == a.N && r.Spans(d.Began, d.Ended) })
}
