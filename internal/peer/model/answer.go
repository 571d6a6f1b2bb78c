package model

import (
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/retrydrill/retrydrill/internal/history"
	"github.com/retrydrill/retrydrill/internal/plan"
)

// answer is a turn of the model, in no API's shape. It has calls, or else a text.
type answer struct {
	id, model string
	created   int64
	text      string
	calls     []history.ToolCall
	// cut is set if the model ran out of tokens in the arguments of its last call.
	cut bool
	// eager is set if the agent has asked for that call's arguments to be streamed without a check.
	eager bool
}

// cutIn reports whether the answer was cut off in the call with that index.
func (a answer) cutIn(call int) bool { return a.cut && call == len(a.calls)-1 }

// compose makes the answer that the script and the fault call for. It needs the lock.
func (x *exchange) compose(fault plan.Fault) answer {
	p, g, q := x.peer, &x.progress, &x.question
	answerPrefix, callPrefix := x.api.prefixes()
	a := answer{id: p.newID(answerPrefix), model: q.model, created: time.Now().Unix()}
	places := g.answerFrom(g.left(), q)
	if repeatsCalls(fault) {
		if again := g.answerFrom(g.placesOf(g.last), q); again != nil {
			places = again
		} else {
			fault = ""
			p.options.Record.Mark(history.CutShort, "", "The model could not repeat a call: the agent no longer offered the tool.")
		}
	}
	if places == nil || g.toolAt(places[0]) == "" {
		a.text = g.textAt(places)
		return a
	}
	if fault == ReorderCall {
		slices.Reverse(places)
	}
	for i, at := range places {
		call := g.turns[at.turn].Calls[at.call]
		call.ID, call.Permutable = p.newID(callPrefix), Reordered(call.Arguments) != call.Arguments
		broken := fault == BadCall && i == len(places)-1
		switch {
		case broken:
			call.Arguments, _ = halves(call.Arguments)
			a.cut, a.eager = true, slices.Contains(q.eager, call.Tool)
		case fault == ReorderCall:
			call.Arguments = Reordered(call.Arguments)
		}
		p.issued[call.ID] = issued{x.task.Subject, at, broken}
		a.calls = append(a.calls, call)
	}
	return a
}

// textAt returns a turn's text. Past the end of the script, the model says again what it said last.
func (g *progress) textAt(places []place) string {
	if places != nil {
		return g.turns[places[0].turn].Say
	}
	if last := g.turns[g.last]; last.Say != "" && last.When == g.when {
		return last.Say
	}
	return "There is nothing more to do."
}

// Reordered returns JSON of the same meaning, with the fields of each object in reverse order.
func Reordered(text string) string {
	value := gjson.Parse(text)
	if value.Type != gjson.JSON {
		return text
	}
	var parts []string
	for name, inner := range value.ForEach {
		if value.IsObject() {
			parts = slices.Insert(parts, 0, name.Raw+":"+Reordered(inner.Raw))
		} else {
			parts = append(parts, Reordered(inner.Raw))
		}
	}
	return text[:1] + strings.Join(parts, ",") + text[len(text)-1:]
}

// halves splits a text between two characters. A stream sends it so, since a client must join the pieces.
func halves(text string) (first, second string) {
	letters := []rune(text)
	middle := (len(letters) + 1) / 2
	return string(letters[:middle]), string(letters[middle:])
}
