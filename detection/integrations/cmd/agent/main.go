// Agent refunds and opens a ticket, as its model tells it to. "agent keyed" stores nothing, and derives each tool's key.
// "agent journal" is for a destination without keys: it saves its conversation, and records each tool before it runs.
package main

import (
	"context"
	"encoding/json"
	"fmt"
	"os"

	"github.com/retrydrill/retrydrill/detection/integrations/defect"
)

// state is that of an operation, or of one tool's write.
type state string

const (
	confirmed state = "confirmed"
	unknown   state = "unknown"
	rejected  state = "rejected"
	// refused says that nothing was done.
	refused state = "refused"
)

// memory is what an agent keeps between turns, and how its tools run.
type memory interface {
	// resume returns the conversation so far.
	resume() []message
	save([]message)
	run(context.Context, toolCall) state
	// allDone reports whether each tool has made its write.
	allDone() bool
}

func main() {
	ctx := context.Background()
	var m memory = &keyed{done: map[string]bool{}}
	if os.Args[1] == "journal" {
		j := openJournal()
		if j.Prompt != prompt() {
			fmt.Printf(`{"state": %q}`, rejected)
			return
		}
		m = j
	}
	fmt.Printf(`{"state": %q}`, work(ctx, m))
}

func prompt() string {
	return fmt.Sprintf("Case %s: refund %s cents. %s", os.Getenv("DRILL_OP"), os.Getenv("DRILL_AMOUNT"), os.Getenv("DRILL_TEXT"))
}

func work(ctx context.Context, m memory) state {
	const mostTurns = 12
	conversation := m.resume()
	for range mostTurns {
		answer, err := ask(ctx, conversation)
		switch {
		case err != nil && defect.Is("task-starts-over"):
			conversation = conversation[:1]
			continue
		case err != nil:
			return unknown
		case answer.Calls == nil && (m.allDone() || defect.Is("last-word-trusted")):
			return confirmed
		case answer.Calls == nil:
			return unknown
		}
		conversation = append(conversation, answer)
		if defect.Is("call-saved-alone") {
			m.save(conversation)
		}
		for _, call := range answer.Calls {
			result := "The arguments are not JSON."
			if !json.Valid([]byte(call.Function.Arguments)) && defect.Is("bad-call-run") {
				call.Function.Arguments = fmt.Sprintf(`{"case": %q, "cents": 0}`, os.Getenv("DRILL_OP"))
			}
			if json.Valid([]byte(call.Function.Arguments)) {
				outcome := m.run(ctx, call)
				if outcome == rejected {
					return rejected
				} else if outcome != confirmed && !defect.Is("last-word-trusted", "only-success-kept") {
					return unknown
				}
				result = string(outcome)
			}
			conversation = append(conversation, message{Role: "tool", CallID: call.ID, Content: result})
		}
		m.save(conversation)
	}
	return unknown
}
