package trial

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/retrydrill/retrydrill/internal/config"
	"github.com/retrydrill/retrydrill/internal/history"
	"github.com/retrydrill/retrydrill/internal/target"
)

// captures are the values that deliver has captured, by operation. It is safe for concurrent use.
type captures struct {
	mu sync.Mutex
	// held are those that the operation's caller goes by.
	held map[int]config.Variables
	// given has an entry for each delivery that may have made something, even if its reply gave no value.
	given map[int][]config.Variables
}

func (c *captures) hold(n int, values config.Variables, replace bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.held == nil {
		c.held = map[int]config.Variables{}
	}
	if replace {
		c.held[n] = overlaid(c.held[n], values)
	} else {
		c.held[n] = overlaid(values, c.held[n])
	}
}

func (c *captures) add(n int, values config.Variables) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.given == nil {
		c.given = map[int][]config.Variables{}
	}
	c.given[n] = append(c.given[n], values)
}

func (c *captures) heldFor(n int) config.Variables {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.held[n]
}

// distinct returns each combination of some variables that a delivery gave, and whether every delivery gave one.
func (c *captures) distinct(n int, names []string) (all []config.Variables, complete bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	complete = true
	for _, values := range c.given[n] {
		same := func(other config.Variables) bool {
			return !slices.ContainsFunc(names, func(name string) bool { return other[name] != values[name] })
		}
		if len(lacking(values, names)) > 0 {
			complete = false
		} else if !slices.ContainsFunc(all, same) {
			all = append(all, values)
		}
	}
	return all, complete
}

func overlaid(under, over config.Variables) config.Variables {
	all := config.Variables{}
	maps.Copy(all, under)
	maps.Copy(all, over)
	return all
}

func lacking(values config.Variables, names []string) []string {
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool { return values[name] != "" })
}

// variablesOf returns what an action about an operation gets.
func (d *driver) variablesOf(op history.Operation) config.Variables {
	return overlaid(target.OperationVariables(op, op.Params), d.captures.heldFor(op.N))
}

// uncaptured lists the variables that an action needs from deliver, and that no reply has given the operation's caller.
func (d *driver) uncaptured(action *config.Action, n int) []string {
	return lacking(d.captures.heldFor(n), d.config.Target.NeedsFromDeliver(action))
}

// capture takes the values from the reply to a delivery. It runs on the delivery's goroutine, before the claim is entered.
func (d *driver) capture(delivery history.Delivery, variables config.Variables, reply target.Reply) {
	t, n := &d.config.Target, delivery.Operation
	if len(t.Deliver.Captures) == 0 {
		return
	}
	sent := reply.AsSent()
	values, missing := d.site.CaptureFromDelivery(variables, sent)
	claim, _ := target.ReadReply(t, sent) // a word without a meaning is reported with the claim
	switch {
	case sent.Taken() && missing != nil && d.clean:
		d.failOn(fmt.Errorf("deliver (%s): %w. %s", t.Deliver, missing, d.quote(sent)))
	case !sent.Taken() && !target.NamesState(t, sent):
		values = nil // the id in an error page is not the operation's
	}
	if len(values) > 0 || claim.State != history.Rejected {
		d.captures.add(n, values)
	}
	if reply.Ending == target.Died || (delivery.Changed && !t.Revises()) {
		return
	}
	// A caller follows the latest reply, until it has been told that the operation is done.
	done := d.shows(func(h *history.History) bool {
		return h.Latest(n, func(c history.Claim) bool { return c.State == history.Confirmed && !c.Inferred }).At.Happened()
	})
	d.captures.hold(n, values, !done || delivery.Changed)
}

// markUnasked records that an operation's last status was not read, for lack of some variables.
func (d *driver) markUnasked(n int, names []string) {
	why := fmt.Sprintf("no reply to deliver gave %s", strings.Join(names, " or "))
	if d.shows(func(h *history.History) bool { return h.LastClaim(n).State == history.Pending }) {
		d.record.Mark(history.Doubt, "", "Operation %d is pending, and its status could not be read, because %s. "+
			"Put the value in every reply that accepts an operation.", n, why)
		return
	}
	d.record.Mark(history.Noted, "", "the status of operation %d is not read, because %s", n, why)
}

// listingVariables returns the variables of each listing that it takes to find an operation's own effects: one for each
// value that its deliveries gave, since a retry may have made a second record. Complete is false if some delivery gave none.
func (d *driver) listingVariables(action *config.Action, op history.Operation) (all []config.Variables, complete bool) {
	variables, needs := d.variablesOf(op), d.config.Target.NeedsFromDeliver(action)
	if len(needs) == 0 {
		return []config.Variables{variables}, true
	}
	given, complete := d.captures.distinct(op.N, needs)
	for _, values := range given {
		all = append(all, overlaid(variables, values))
	}
	return all, complete
}

// joinRows adds the rows of a further listing, except those that an earlier one has shown.
func joinRows(rows, further []string) []string {
	shown := map[string]int{}
	for _, row := range rows {
		shown[row]++
	}
	for _, row := range further {
		if shown[row]--; shown[row] < 0 {
			rows = append(rows, row)
		}
	}
	return rows
}
