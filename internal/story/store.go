package story

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/retrydrill/retrydrill/internal/history"
)

// read takes kind=, op=, from= (the first row's id), changed (the rows have the changed amount), bare (they have none),
// stranger= and fails.
func (b *builder) read(count string, d details) {
	op := b.Operation(max(1, d.number("op")))
	r := history.Reading{Operation: op.N, Kind: cmp.Or(d["kind"], "row"), Began: b.tick(), Ended: b.tick()}
	r.Since = b.LastReading(op.N, r.Kind).Began
	r.Count, _ = strconv.Atoi(count)
	amount := op.Params.Amount
	if d.has("changed") {
		amount = Changed.Amount
	} else if d.has("bare") {
		amount = 0
	}
	for i := range r.Count {
		id := fmt.Sprint("r", i+max(1, d.number("from")))
		r.Rows = append(r.Rows, history.Row{ID: id, Text: fmt.Sprintf(`{"id":%q,"amount":%d,"n":1}`, id, amount)})
	}
	if d.has("stranger") {
		r.Operation, r.Stranger = 0, history.Stranger(d["stranger"])
	}
	if d.has("fails") {
		r.Error = "it ended with exit 2"
	}
	b.AddReading(r)
}

// ask adds a request for a turn. Its answer is the call with the id under call, or else a text.
func (b *builder) ask(worker string, d details) {
	r := history.Request{
		N: len(b.Requests) + 1, Worker: worker, Destination: history.Model, Delivery: b.busy[worker], Fault: d["fault"],
		Call:    history.Call{Class: history.ModelTurn, Turn: &history.Turn{N: d.number("turn"), Operation: 1}},
		Arrived: b.tick(), Answered: b.tick(), Outcome: history.Unchanged,
	}
	if d.has("call") {
		r.Response.Calls = []history.ToolCall{{ID: d["call"], Tool: "pay", Arguments: cmp.Or(d["arguments"], "ab")}}
	}
	b.Requests = append(b.Requests, r)
}

// runs takes the statement's name with ~ for a space, and then hold=, fault=, code=, on= (its connection), lost and unanswered.
func (b *builder) runs(worker, name string, d details) {
	s := history.Statement{
		N: len(b.Statements) + 1, Worker: worker, Connection: int(worker[0]) + d.number("on"), ID: name, Name: strings.ReplaceAll(name, "~", " "),
		Ends: name == "COMMIT", Hold: d["hold"], Fault: d["fault"], Lost: d.has("lost"), Arrived: b.tick(), Result: history.Result{Text: name, Code: d["code"]},
	}
	if !d.has("unanswered") {
		s.Answered = b.tick()
	}
	b.Statements = append(b.Statements, s)
}
