package model

import (
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/retrydrill/retrydrill/internal/content"
	"github.com/retrydrill/retrydrill/internal/history"
)

// Subject is an operation, with its original or its changed parameters.
type Subject struct {
	Operation int
	Changed   bool
}

// Task is what the model does about one Subject.
type Task struct {
	Subject
	// Names are the operation's id and tenant, and what prepare captured for it.
	Names  []string
	Params history.Params
	Turns  []Turn
}

// Turn is one answer of the script: calls, which have no ids yet, or else a text.
type Turn struct {
	Calls []history.ToolCall
	Say   string
	// When, if set, keeps the turn for conversations whose prompt has that text.
	When string
}

func (t *Task) mentions(text string) (n int) {
	for _, value := range append([]string{strconv.Itoa(t.Params.Amount), t.Params.Text, t.Params.Name, t.Params.Email, t.Params.Phone}, t.Names...) {
		if has(text, value) {
			n++
		}
	}
	return n
}

// whenOf returns the When of the turns that a conversation gets: the first that its prompt has, or else none.
func (t *Task) whenOf(messages []message) string {
	for _, turn := range t.Turns {
		if turn.When != "" && slices.ContainsFunc(messages, func(m message) bool { return m.from == user && strings.Contains(m.text, turn.When) }) {
			return turn.When
		}
	}
	return ""
}

func (t *Task) isAskedIn(m message) bool { return m.from == user && t.mentions(m.text) > 0 }

func (t *Task) paramsIn(m message) bool {
	return m.from == user && (has(m.text, strconv.Itoa(t.Params.Amount)) || has(m.text, t.Params.Text))
}

// has reports whether a text holds a value. A number must stand by itself, since other numbers and ids may have its digits.
func has(text, value string) bool {
	if _, err := strconv.Atoi(value); err == nil {
		return content.HasWord(text, value)
	}
	return value != "" && strings.Contains(text, value)
}

var (
	errNoDelivery = errors.New("the model was asked before any delivery, and its script is about an operation")
	errAmbiguous  = errors.New("the conversation does not show which of several operations it is about, and the script's " +
		"arguments differ between them; have the agent put DRILL_OP in its prompt, and DRILL_TENANT if tenants share ids")
)

// taskOf returns the task that a conversation is about now, and its messages since it came to that.
// Open lists what the sender is being delivered, which decides where the content does not. It needs the lock.
func (p *Peer) taskOf(messages []message, open []Subject) (*Task, []message, error) {
	isOpen := func(t *Task) bool { return slices.Contains(open, t.Subject) }
	tasks, start := p.tasks, 0
	for i, m := range messages {
		named := p.tasksNamedIn(m)
		both := where(named, func(t *Task) bool { return slices.Contains(tasks, t) })
		switch {
		case len(named) == 0:
		case len(both) == 0, slices.ContainsFunc(named, isOpen) && !slices.ContainsFunc(both, isOpen) && m.from == user:
			tasks, start = named, i
		default:
			tasks = both
		}
	}
	if slices.ContainsFunc(tasks, isOpen) {
		tasks = where(tasks, isOpen)
	}
	if len(tasks) == 0 {
		return nil, nil, errNoDelivery
	}
	latest := tasks[len(tasks)-1]
	if slices.ContainsFunc(tasks, func(t *Task) bool { return t.Operation != latest.Operation && !sameCalls(t, latest) }) {
		return nil, nil, errAmbiguous
	}
	return latest, messages[start:], nil
}

// tasksNamedIn returns the tasks that a prompt has the most values of, or that a call was made for.
func (p *Peer) tasksNamedIn(m message) (named []*Task) {
	if m.from != user {
		return where(p.tasks, func(t *Task) bool {
			return slices.ContainsFunc(m.calls, func(c history.ToolCall) bool { return p.issued[c.ID].Subject == t.Subject })
		})
	}
	most := 1
	for _, t := range p.tasks {
		switch n := t.mentions(m.text); {
		case n > most:
			named, most = []*Task{t}, n
		case n == most:
			named = append(named, t)
		}
	}
	return named
}

func where(tasks []*Task, match func(*Task) bool) []*Task {
	return slices.DeleteFunc(slices.Clone(tasks), func(t *Task) bool { return !match(t) })
}

func sameCalls(a, b *Task) bool {
	return slices.EqualFunc(a.Turns, b.Turns, func(a, b Turn) bool { return slices.Equal(a.Calls, b.Calls) })
}

// openAt lists what a worker has been delivered, and has not replied to.
func (p *Peer) openAt(worker string) []Subject {
	return history.Ask(p.options.Record, func(h *history.History) (open []Subject) {
		for _, d := range h.Deliveries {
			if d.Worker == worker && !d.Ended.Happened() && !p.options.Background {
				open = append(open, Subject{d.Operation, d.Changed})
			}
		}
		return open
	})
}
