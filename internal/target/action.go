package target

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"strconv"
	"strings"

	"github.com/retrydrill/retrydrill/internal/config"
)

// outputLimit is how much of an action's output is searched for a claim: the end, if there is more.
const outputLimit = 1 << 20

// Reply is what came of an action.
type Reply struct {
	Ending Ending
	// How tells the ending to people: "exit 0", "HTTP 202".
	How    string
	Output string
	// Status is set for an HTTP action that was answered.
	Status int
	// Exit is set for a command that ended by itself.
	Exit *int
	// Err is set when the action itself is at fault, rather than the operation: it cannot be run, or ran amok.
	Err error

	// header and path are set for an HTTP action that was answered.
	header http.Header
	path   string
	// withheld is the reply that the harness lost on purpose, if it read that.
	withheld *Reply
}

// Taken reports whether the action succeeded, was accepted or redirects.
func (r Reply) Taken() bool {
	return r.Ending == Succeeded || r.Ending == Accepted || r.Status/100 == 3
}

// AsSent returns the reply that the target gave, even if the harness kept it from the caller.
func (r Reply) AsSent() Reply { return *cmp.Or(r.withheld, &r) }

// Failed reports whether the action crashed, timed out or gave an error.
func (r Reply) Failed() bool { return r.Ending == Errored || r.Ending == Refused || r.Ending == Died }

// Location is where the answer to an HTTP action redirects to, if it does.
func (r Reply) Location() string { return r.header.Get("Location") }

// Ending sorts the ways in which an action can end.
type Ending int

// The endings.
const (
	Errored   Ending = iota // another exit code, 5xx, a tool error
	Succeeded               // exit 0, 2xx, a tool result, a row
	Accepted                // 202
	Refused                 // 4xx but 404
	NotFound                // 404, no row, or exit 1 without a word
	Died                    // no answer
)

// Perform runs an action to its end, or until the context ends.
func (w *Worker) Perform(ctx context.Context, action *config.Action, extra config.Variables) Reply {
	if action.Command != "" {
		return w.run(ctx, action.Command, w.site.pastThePeer(action, extra))
	}
	switch {
	case action.Tool != "":
		return w.callTool(ctx, action.Tool, w.Arguments(action, extra))
	case action.SQL != "":
		return w.query(ctx, action, w.variables(extra))
	}
	return w.send(ctx, w.port(), w.request(action, extra))
}

// Arguments returns those of a tool action, for an operation's variables.
func (w *Worker) Arguments(action *config.Action, extra config.Variables) []byte {
	return action.JSON(w.variables(extra), w.site.sessions.of(extra).numberVariables()...)
}

// Expand replaces the variables in a text, for an operation's.
func (w *Worker) Expand(text string, extra config.Variables) string {
	return w.variables(extra).Expand(text, nil)
}

func (w *Worker) request(action *config.Action, extra config.Variables) message {
	v, session := w.variables(extra), w.site.sessions.of(extra)
	m := message{method: action.Method, url: action.URL(v), body: action.JSON(v, session.numberVariables()...), header: http.Header{}, session: session}
	if form, has := action.Form(v); has {
		m.body = form
		m.header.Set("Content-Type", "application/x-www-form-urlencoded")
	} else if m.body != nil {
		m.header.Set("Content-Type", "application/json")
	}
	for name, value := range action.Headers {
		m.header.Set(name, v.Expand(value, headerText.Replace))
	}
	return m
}

// Idle runs the idle action. Its Reply has Succeeded if no work is left.
func (w *Worker) Idle(ctx context.Context) Reply {
	action := w.site.target.config.Target.Idle
	reply := w.Perform(ctx, action, nil)
	if action.SQL == "" || reply.Ending != Succeeded {
		return reply
	}
	var row map[string]json.RawMessage
	if json.Unmarshal([]byte(reply.Output), &row) != nil || len(row) != 1 {
		reply.Err = fmt.Errorf("the idle query must return one value, true or a count of 0 when idle, not %s", reply.Output)
	}
	for _, value := range row {
		if reply.How = "the value " + string(value); !meansIdle(value) {
			reply.Ending = Errored
		}
	}
	return reply
}

// meansIdle reports whether a column is true, or a zero of any type. A numeric or a float comes as text, such as "0.00".
func meansIdle(value json.RawMessage) bool {
	number, err := strconv.ParseFloat(strings.Trim(string(value), `"`), 64)
	return string(value) == "true" || (err == nil && number == 0)
}

func (w *Worker) query(ctx context.Context, action *config.Action, v config.Variables) Reply {
	sql, args := action.Query(v, w.site.database.Placeholder)
	row, err := w.site.database.Row(ctx, sql, args)
	switch {
	case err != nil:
		return Reply{Ending: Errored, How: "a failed query", Output: err.Error()}
	case row == nil:
		return Reply{Ending: NotFound, How: "no row"}
	}
	text, err := json.Marshal(row)
	return Reply{Ending: Succeeded, How: "a row", Output: string(text), Err: err}
}
