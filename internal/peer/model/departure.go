package model

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/retrydrill/retrydrill/internal/history"
	"github.com/retrydrill/retrydrill/internal/redact"
	"github.com/retrydrill/retrydrill/internal/yamlfile"
)

// How often one turn may be asked for in a delivery. After a fault, a job that asks anew at each retry is no loop.
const mostAsksClean, mostAsks = 10, 300

const useWhen = "If this is another conversation, such as a planner's, give it turns of its own with when."

// departure says how a conversation has left the script, if it has.
func (x *exchange) departure() error {
	g, q := &x.progress, &x.question
	left := g.left()
	if len(left) == 0 {
		return fmt.Errorf("the conversation runs past the model's script, which has %d turn(s); add a turn under model.turns, "+
			"such as {say: Done.}, or have the agent stop. It sent:%s", len(g.turns), told(q.messages))
	}
	for _, at := range left {
		switch tool := g.toolAt(at); {
		case at.turn != left[0].turn || q.allows(tool):
		case len(q.offered()) == 0:
			return fmt.Errorf("turn %d of the model's script calls the tool %q, but the agent offered no tools. %s It sent:%s",
				at.turn+1, tool, useWhen, told(q.messages))
		default:
			return fmt.Errorf("turn %d of the model's script calls the tool %q, which the agent did not offer; did you mean %q? (it offered: %s). %s",
				at.turn+1, tool, yamlfile.Nearest(tool, q.offered()), redact.Clip(strings.Join(q.offered(), ", "), 2000), useWhen)
		}
	}
	return nil
}

// refuse notes a request that has no turn. An agent may have its own faults to blame for one in a trial, but not in a clean run.
func (p *Peer) refuse(why error) {
	switch {
	case p.options.Clean:
		p.options.Record.Fail(why)
	case errors.Is(why, errAmbiguous):
		p.options.Record.Mark(history.Doubt, "", "The model refused a request: %v.", why)
	}
}

// count ends the trial of an agent that loops. It needs the lock.
func (p *Peer) count(x *exchange) {
	turn, most := x.call.Turn.N, mostAsks
	if p.options.Clean {
		most = mostAsksClean + len(x.progress.left()) // parallel calls may be asked for one by one
	}
	if p.asked[turn]++; p.asked[turn] > most {
		p.options.Record.Fail(fmt.Errorf("the agent loops: it asked for turn %d of the model's script %d times in one delivery. "+
			"The script goes on once the conversation has a result for each call, under the call's id. It last sent:%s",
			turn, p.asked[turn], told(x.question.messages)))
	}
}

// told shows the end of a conversation, a line for each message.
func told(messages []message) string {
	const most, longest = 8, 200
	var text strings.Builder
	if len(messages) > most {
		fmt.Fprintf(&text, "\n  | (%d earlier messages)", len(messages)-most)
		messages = messages[len(messages)-most:]
	}
	for _, m := range messages {
		line := m.text
		for _, call := range m.calls {
			line += " calls " + call.Tool + " " + call.Arguments
		}
		fmt.Fprintf(&text, "\n  | %s: %s", m.from, redact.Clip(cmp.Or(strings.Join(strings.Fields(line), " "), "(empty)"), longest))
	}
	return text.String()
}
