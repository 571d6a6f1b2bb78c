package console

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/retrydrill/retrydrill/internal/history"
)

// An event is one line of a timeline.
type event struct {
	at   history.Moment
	text string
}

// timeline tells a history in the order in which it happened.
func timeline(h *history.History) []string {
	var events []event
	for _, d := range h.Deliveries {
		events = append(events, event{d.Began, deliveryLine(d)})
	}
	for _, e := range h.Effects {
		events = append(events, effectEvents(e)...)
	}
	for _, r := range h.Requests {
		events = append(events, requestEvents(h, r)...)
	}
	events = append(events, statementEvents(h)...)
	for _, c := range h.Claims {
		events = append(events, event{c.At, claimLine(c)})
	}
	for _, w := range h.Webhooks {
		events = append(events, event{w.Sent, fmt.Sprintf("%s gets the webhook %s: %d", w.Worker, w.Type, w.Status)})
	}
	for _, m := range h.Marks {
		events = append(events, event{m.At, markLine(m)})
	}
	slices.SortStableFunc(events, func(a, b event) int { return cmp.Compare(a.at.Seq, b.at.Seq) })
	var lines []string
	for _, e := range events {
		lines = append(lines, e.text)
	}
	lines = slices.Compact(lines)
	const longest = 60
	if len(lines) > longest {
		return append(lines[:longest], fmt.Sprintf("… and %d more, in the report", len(lines)-longest))
	}
	return lines
}

func effectEvents(e history.Effect) []event {
	if !e.Own() {
		return []event{{e.At, fmt.Sprintf("the destination commits the %s %s", e.Kind, e.ID)}}
	}
	events := []event{{e.At, fmt.Sprintf("a reading shows the %s %s of operation %d", e.Kind, e.ID, e.Operation)}}
	if e.Gone.Happened() {
		events = append(events, event{e.Gone, fmt.Sprintf("the %s %s is gone", e.Kind, e.ID)})
	}
	return events
}

func deliveryLine(d history.Delivery) string {
	line := fmt.Sprintf("%s gets operation %d", d.Worker, d.Operation)
	if d.Changed {
		line += " with changed parameters"
	}
	return line
}

// sender names a worker, and its role if that is known: "a (consumer)".
func sender(worker, role string) string {
	if role == "" {
		return worker
	}
	return worker + " (" + role + ")"
}

// requestEvents tells a request and its end in one line, unless something other than its own commits came between.
func requestEvents(h *history.History, r history.Request) []event {
	sent := fmt.Sprintf("%s sends %s", sender(r.Worker, r.Role), r.Route)
	if r.ByPayer() {
		return []event{{r.Arrived, fmt.Sprintf("the payer pays %s, for operation %d", r.URL, r.PaysFor)}}
	}
	if r.Turn != nil {
		sent = fmt.Sprintf("%s asks the model for turn %d", sender(r.Worker, r.Role), r.Turn.N)
	}
	if r.Key != "" {
		sent += fmt.Sprintf(" with the key %q", r.Key)
	}
	ended, commits := r.Answered, 0
	for _, e := range h.Effects {
		if e.Request == r.N {
			commits++
			if e.At.Seq > ended.Seq {
				ended = e.At
			}
		}
	}
	if ended.Seq-r.Arrived.Seq <= commits+1 {
		return []event{{r.Arrived, sent + ": " + ending(r)}}
	}
	return []event{{r.Arrived, sent}, {ended, fmt.Sprintf("%s's %s ends: %s", r.Worker, r.Route, ending(r))}}
}

// statementEvents tells the statements of a trial that is about the database. In any other they would hide the story.
func statementEvents(h *history.History) (events []event) {
	if !slices.ContainsFunc(h.Statements, func(s history.Statement) bool { return s.Hold != "" || s.Fault != "" || s.Result.Code != "" }) {
		return nil
	}
	for _, s := range h.Statements {
		if !s.Answered.Happened() {
			continue
		}
		line := fmt.Sprintf("%s runs %s: %s", sender(s.Worker, s.Role), s.Name, s.Result.Text)
		if s.Result.Committed {
			line += ", committed"
		}
		events = append(events, event{s.Answered, line})
	}
	return events
}

// ending says how a request ended: "committed, no response (reset)".
func ending(r history.Request) string {
	text := cmp.Or(string(r.Outcome), "still open")
	if r.Class == history.Plain && r.Outcome == history.Unchanged {
		text = "answered"
	}
	if r.Turn != nil && r.Outcome == history.Unchanged {
		text = modelAnswer(r.Response.Calls)
	}
	if r.Lost || r.Response.Status == 0 {
		text += ", no response"
	} else {
		text += fmt.Sprintf(", %d", r.Response.Status)
	}
	if r.Fault != "" {
		text += " (" + r.Fault + ")"
	}
	return text
}

func modelAnswer(calls []history.ToolCall) string {
	if calls == nil {
		return "a text"
	}
	var told []string
	for _, call := range calls {
		told = append(told, fmt.Sprintf("%s (%s)", call.Tool, call.ID))
	}
	return "calls " + strings.Join(told, " and ")
}

func claimLine(c history.Claim) string {
	switch {
	case c.Failed:
		return fmt.Sprintf("the status of operation %d cannot be read (%s)", c.Operation, c.How)
	case c.IsStatus():
		return fmt.Sprintf("the status of operation %d is %s", c.Operation, c.State)
	}
	return fmt.Sprintf("%s replies %s (%s)", c.Worker, c.State, c.How)
}

// markLine names a mark's kind unless its text does, so that it needs no list of kinds.
func markLine(m history.Mark) string {
	kind := strings.ReplaceAll(string(m.Kind), "-", " ")
	if strings.Contains(m.Text, kind) {
		kind = ""
	}
	return strings.Join(slices.DeleteFunc([]string{m.Worker, kind, m.Text}, func(part string) bool { return part == "" }), ": ")
}
