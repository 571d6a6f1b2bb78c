package model

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/retrydrill/retrydrill/internal/history"
)

// place is one call of the script, or a turn's text. Both numbers count from 0.
type place struct{ turn, call int }

// issued is a call that the model has made.
type issued struct {
	Subject
	place
	// broken is set if a fault spoiled its arguments, so that the model has yet to make it.
	broken bool
}

// progress is how far a conversation has come in a task's script. It follows from the conversation alone,
// so a retry gets the same turn, and a conversation that starts over gets the first.
type progress struct {
	turns []Turn
	// when is that of the turns which are for this conversation.
	when string
	done map[place]bool
	// last is the latest turn of which anything is done. Earlier ones may have been trimmed from the conversation.
	last int
}

// progressOf takes a call as done once its result is in the conversation, whatever that says. It needs the lock.
func (p *Peer) progressOf(task *Task, when string, messages []message) progress {
	g := progress{turns: task.Turns, when: when, done: map[place]bool{}}
	calls := map[string]history.ToolCall{}
	asked := slices.IndexFunc(messages, task.isAskedIn)
	for i, m := range messages {
		for _, call := range m.calls {
			calls[call.ID] = call
		}
		switch own, known := p.issued[m.answers]; {
		case known && !own.broken && own.Subject == task.Subject && g.turns[own.turn].When == when:
			g.finish(own.place)
		case known || i < asked: // what comes before the task is an example, or is about something else
		case m.from == assistant && m.calls == nil:
			g.finishFirst(func(at place) bool {
				say := strings.TrimSpace(g.turns[at.turn].Say)
				return say != "" && strings.Contains(m.text, say)
			})
		case json.Valid([]byte(calls[m.answers].Arguments)): // the agent has given the call an id of its own
			g.finishFirst(func(at place) bool { return g.toolAt(at) == calls[m.answers].Tool })
		case !p.options.Clean && task.isAskedIn(m) && len(g.left()) == 0: // it is asked for again, in a thread that was kept
			clear(g.done)
			g.last = 0
		}
	}
	return g
}

func (g *progress) finish(at place) { g.done[at], g.last = true, max(g.last, at.turn) }

func (g *progress) finishFirst(match func(place) bool) {
	left := g.left()
	if i := slices.IndexFunc(left, match); i >= 0 {
		g.finish(left[i])
	}
}

// left lists what is still to come, in order.
func (g *progress) left() (left []place) {
	for turn := g.last; turn < len(g.turns); turn++ {
		left = append(left, slices.DeleteFunc(g.placesOf(turn), func(at place) bool { return g.done[at] })...)
	}
	return left
}

// placesOf returns none for a turn of another conversation.
func (g *progress) placesOf(turn int) (places []place) {
	if g.turns[turn].When != g.when {
		return nil
	}
	for call := range max(len(g.turns[turn].Calls), 1) {
		places = append(places, place{turn, call})
	}
	return places
}

// after returns the number of the turn whose calls have all just got their results, or 0.
func (g *progress) after() int {
	if len(g.done) == 0 || g.turns[g.last].Calls == nil || slices.ContainsFunc(g.placesOf(g.last), func(at place) bool { return !g.done[at] }) {
		return 0
	}
	return g.last + 1
}

// toolAt returns the tool that is called at a place, or "" for a text.
func (g *progress) toolAt(at place) string {
	if calls := g.turns[at.turn].Calls; calls != nil {
		return calls[at.call].Tool
	}
	return ""
}

// answerFrom returns as many of the places as make one answer to a question. A model cannot call a tool that it is not offered.
func (g *progress) answerFrom(places []place, q *question) []place {
	places = slices.DeleteFunc(slices.Clone(places), func(at place) bool { return !q.allows(g.toolAt(at)) })
	if len(places) == 0 {
		return nil
	}
	first := places[0]
	return slices.DeleteFunc(places, func(at place) bool { return at.turn != first.turn || (q.oneCall && at != first) })
}
