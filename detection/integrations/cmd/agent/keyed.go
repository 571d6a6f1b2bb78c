package main

import (
	"context"
	"crypto/sha256"
	"fmt"
	"os"

	"github.com/retrydrill/retrydrill/detection/integrations/defect"
)

// keyed starts every delivery from the first turn, and leaves it to the destination's keys to tell a repeat.
type keyed struct{ done map[string]bool }

func (*keyed) resume() []message { return []message{{Role: "user", Content: prompt()}} }
func (*keyed) save([]message)    {}
func (k *keyed) allDone() bool   { return k.done["refund"] && k.done["ticket"] }

func (k *keyed) run(ctx context.Context, call toolCall) state {
	key := os.Getenv("DRILL_OP") + ":" + call.Function.Name
	switch {
	case defect.Is("only-success-kept") && k.done[call.Function.Name]:
		return confirmed
	case defect.Is("key-from-call-id", "only-success-kept"):
		key = call.ID
	case defect.Is("key-from-arguments"):
		key = fmt.Sprintf("%x", sha256.Sum256([]byte(call.Function.Arguments)))
	}
	outcome := write(ctx, call, key)
	k.done[call.Function.Name] = outcome == confirmed
	return outcome
}
