package judge

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/retrydrill/retrydrill/internal/attribute"
	"github.com/retrydrill/retrydrill/internal/content"
	"github.com/retrydrill/retrydrill/internal/history"
)

// Topic is what a Question is about.
type Topic string

// The topics.
const (
	ChangedField   Topic = "field"       // may a field change?
	MissingNotice  Topic = "notice"      // may a notice be left out?
	ReplacedEffect Topic = "replaced"    // may another kind be made in a kind's place?
	SharedEffect   Topic = "shared"      // may one operation's effect serve for another?
	UnplannedKind  Topic = "unplanned"   // may a fault lead to a kind that the clean run lacks?
	AlikeEffects   Topic = "alike"       // are several alike effects all meant?
	UndoAmount     Topic = "undo-amount" // how much does an undo take back?
	MayUndo        Topic = "undo"        // does one kind take back another?
	MayBeMoney     Topic = "role"        // does a kind move money?
	FailingWebhook Topic = "webhook"     // must a type of event be handled?
)

// Question is a point on which a harmful and a harmless reading both fit a history.
type Question struct {
	Topic Topic
	// Finding has the rule that the harmful reading breaks, and the parts of the history that raise the question.
	Finding
	Harmless, Harmful Answer
}

// ID is equal for questions that the same config lines answer.
func (q Question) ID() string {
	topic := q.Topic
	if topic == ReplacedEffect || topic == SharedEffect {
		topic = MissingNotice
	}
	return fmt.Sprintf("%s:%s:%s", topic, q.Kind, strings.Join(q.Names, ","))
}

// questionsOf returns the points that the model leaves open. AsIs holds the findings without any answer.
func questionsOf(accounts []*attribute.Account, asIs []Finding) (open []Question) {
	for _, a := range accounts {
		all := slices.Concat(aboutFields(a), aboutUndos(a), aboutMoney(a), aboutUnplanned(a), aboutAlike(a), aboutWebhooks(a))
		// A kind is required until the config says otherwise, so its lack is open only where that leads to a violation.
		if slices.ContainsFunc(asIs, func(f Finding) bool { return f.Of == a && f.violates() }) {
			all = append(all, aboutMissing(a)...)
		}
		for _, q := range all {
			// Two answers under expect for one kind would overwrite each other.
			taken := func(earlier Question) bool {
				return earlier.ID() == q.ID() || (earlier.Kind == q.Kind && earlier.Harmless.Expect != nil && q.Harmless.Expect != nil)
			}
			if q.Of = a; !slices.ContainsFunc(open, taken) {
				open = append(open, q)
			}
		}
	}
	return open
}

func ignoreOrMatters(topic Topic, f Finding, name string) Question {
	lists := history.FieldLists{f.Kind: {name}}
	f.Names = []string{name}
	return Question{topic, f, Answer{Ignore: lists}, Answer{Matters: lists}}
}

func bounds(kind string, least, most int) Answer {
	return Answer{Expect: &history.Expectation{Kind: kind, Min: least, Max: most}}
}

func aboutFields(a *attribute.Account) (open []Question) {
	for _, e := range a.Effects {
		for _, d := range a.Differences(e) {
			if d.Bearing == attribute.Open && !a.Undone(e, end) {
				open = append(open, ignoreOrMatters(ChangedField, Finding{Rule: WrongEffect, Kind: e.Kind, Effect: e, Difference: d}, d.Name()))
			}
		}
	}
	return open
}

func aboutMissing(a *attribute.Account) (open []Question) {
	// An operation that was declined, and says so, is meant to lack effects.
	declined := a.Refusal(end) != nil && a.LastClaim().State == history.Failed
	for _, missing := range a.Missing(end) {
		if missing.Stated || !a.Settled() || declined {
			continue
		}
		q := Question{Finding: Finding{Rule: FalseSuccess, Kind: missing.Kind}}
		least, most := a.H.Setting.Bounds(missing.Kind)
		q.Harmless, q.Harmful = bounds(missing.Kind, 0, most), bounds(missing.Kind, cmp.Or(least, missing.Min), most)
		if a.Done(missing, end) >= q.Harmful.Expect.Min {
			continue // no bounds that fit every parameter set could require it
		}
		switch shared, instead := a.SharedWith(missing.Kind), madeInstead(a, missing.Kind); {
		case shared != nil:
			q.Topic, q.Effect = SharedEffect, shared
		case a.LacksOnlySideNotices(missing.Kind, end):
			q.Topic = MissingNotice
			if !slices.ContainsFunc(a.Expect, func(e history.Expectation) bool { return e.Min > 0 && e.Kind != missing.Kind }) {
				q.Harmless.Expect.Min = min(least, a.Done(missing, end))
			}
		case instead != nil:
			q.Topic, q.Effect = ReplacedEffect, instead
		default:
			continue
		}
		open = append(open, q)
	}
	return open
}

// madeInstead returns an unplanned effect that may stand for a missing kind, or nil. Only money can stand for money.
func madeInstead(a *attribute.Account, kind string) *history.Effect {
	for _, u := range a.Unplanned {
		if !u.Allowed && len(a.WaysOf(u.Kind)) == 0 && (a.Role(kind) != history.Money || a.Role(u.Kind) == history.Money) && (u.Kind != kind || u.Refusal.Kind == kind) {
			return u.Effect
		}
	}
	return nil
}

func aboutUnplanned(a *attribute.Account) (open []Question) {
	made := map[string]int{}
	for _, u := range a.Unplanned {
		made[u.Kind]++
	}
	for _, u := range a.Unplanned {
		_, expected := a.Expect.Of(u.Kind)
		if !u.Allowed && !expected && (u.Refusal == nil || (u.Follows != nil && !u.Repeats)) {
			open = append(open, Question{UnplannedKind, Finding{Rule: WrongEffect, Kind: u.Kind, Effect: u.Effect}, bounds(u.Kind, 0, made[u.Kind]), bounds(u.Kind, 0, 0)})
		}
	}
	return open
}

func aboutAlike(a *attribute.Account) (open []Question) {
	for _, expected := range a.Expect {
		distinct := expected.Max - expected.Alike
		if made := a.Standing(expected.Kind, end); expected.Alike > 0 && len(made) > distinct && a.Sibling == nil {
			least, most := a.H.Setting.Bounds(expected.Kind)
			f := Finding{Rule: AssumedEffects, Kind: expected.Kind, Effect: made[len(made)-1], Count: expected.Alike + 1}
			open = append(open, Question{AlikeEffects, f, bounds(expected.Kind, least, most), bounds(expected.Kind, min(least, distinct), distinct)})
		}
	}
	return open
}

func undoing(a *attribute.Account, kind, undone string, amounts history.UndoAmounts) Answer {
	e, expected := a.Expect.Of(kind)
	if !expected {
		e.Max = -1
	}
	e.Undoes, e.UndoAmounts = undone, amounts
	return Answer{Expect: &e}
}

func aboutUndos(a *attribute.Account) (open []Question) {
	for _, u := range a.Undos {
		if u.Unread != nil {
			f := Finding{Rule: DuplicateEffect, Kind: u.Kind, Effect: u.Effect, Original: u.Of}
			open = append(open, Question{UndoAmount, f, undoing(a, u.Kind, u.Of.Kind, history.UndoAmounts{Whole: true}), undoing(a, u.Kind, u.Of.Kind, *u.Unread)})
		}
	}
	return open
}

// aboutMoney asks of an operation that failed and left an effect behind, where the contracts do not say what that effect
// or the one that names it is.
func aboutMoney(a *attribute.Account) (open []Question) {
	if !slices.ContainsFunc(a.Claims, func(c history.Claim) bool { return c.State == history.Failed || c.State == history.Rejected }) {
		return nil
	}
	for _, e := range keep(a.Effects, func(e *history.Effect) bool { return !e.Own() && !a.Undone(e, end) }) {
		i := slices.IndexFunc(a.Unplanned, func(u attribute.Unplanned) bool {
			_, expected := a.Expect.Of(u.Kind)
			names := u.Parent == e.ID || content.Names(content.Joined(a.H.ParamsOf(u.Effect)), e)
			return names && !expected && a.Role(u.Kind) != history.Notice && len(a.WaysOf(u.Kind)) == 0
		})
		refusal := a.Refusal(a.NextDelivery(e.At))
		switch {
		case i >= 0 && a.Unplanned[i].Refusal != nil:
			u := a.Unplanned[i]
			f := Finding{Rule: FalseFailure, Kind: u.Kind, Effect: u.Effect, Original: e}
			open = append(open, Question{MayUndo, f, undoing(a, u.Kind, e.Kind, history.UndoAmounts{}), bounds(u.Kind, 0, 1)})
		case refusal != nil && refusal.Answered.Before(e.At):
			open = append(open, aboutRole(a, refusal.Kind, refusal, e)...)
		case i < 0 && (refusal == nil || a.Role(refusal.Kind) != history.Money): // or it is what the refused money was for
			open = append(open, aboutRole(a, e.Kind, a.RequestOf(e), e)...)
		}
	}
	return open
}

// aboutRole asks whether a write moves money, if it has the operation's amount and nothing is stated of its kind.
func aboutRole(a *attribute.Account, kind string, write *history.Request, left *history.Effect) []Question {
	if a.Role(kind) != "" || a.Expectation(kind).Stated || !a.HasAmount(kind) {
		return nil
	}
	f := Finding{Rule: FalseFailure, Kind: kind, Effect: left, Attempts: []*history.Request{write}}
	return []Question{{MayBeMoney, f, Answer{Role: history.Record}, Answer{Role: history.Money}}}
}

func aboutWebhooks(a *attribute.Account) (open []Question) {
	for _, event := range failingEvents(a) {
		if !listsEvent(a.H.Setting.Matters, event) && !listsEvent(a.H.Setting.Ignore, event) {
			open = append(open, ignoreOrMatters(FailingWebhook, Finding{Rule: WebhookFailed, Kind: history.Webhooks}, event))
		}
	}
	return open
}
