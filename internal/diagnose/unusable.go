// Package diagnose says why a clean run gives nothing to learn from, and what in the config or the target to change.
package diagnose

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/retrydrill/retrydrill/internal/config"
	"github.com/retrydrill/retrydrill/internal/history"
	"github.com/retrydrill/retrydrill/internal/peer"
	"github.com/retrydrill/retrydrill/internal/protocols"
	"github.com/retrydrill/retrydrill/internal/redact"
)

// Unusable says why a clean run gives nothing to compare faulty runs with, if it does not. Known is what earlier
// ones showed. It adds the requests that went where no fake was, which often explain that.
func Unusable(h *history.History, c *config.Config, known history.Learned) error {
	further, params := known.Writes != nil, h.Operation(1).Params
	otherSet := further && params != known.Sets[0].Params
	// With some parameters, there may rightly be nothing to do.
	wrote := slices.ContainsFunc(h.Requests, func(r history.Request) bool { return r.Class == history.Write || r.Class == history.Unrouted })
	if otherSet && !wrote && h.LastClaim(1).State == history.Confirmed {
		return nil
	}
	err := unusable(h, c)
	if !otherSet && (err == nil || !c.HasDestination()) {
		err = cmp.Or(uncountable(h, c), err)
	}
	switch {
	case err == nil:
		return nil
	case otherSet:
		err = fmt.Errorf("the first clean run went well, but not a further one with the amount %d: %w\n"+
			"The target must take any amount from 3000 to 9999", params.Amount, err)
	case further:
		err = fmt.Errorf("the first clean run went well, but not a further one with the same parameters and another id: %w\n"+
			"If the target remembers the first, keep its state in DRILL_STATE_DIR or the trial's database, or empty it in target.setup", err)
	}
	strays := append(Strays(h), c.ContractNotes()...)
	for _, p := range peer.As[peer.Diagnoser](protocols.Of(c)) {
		strays = append(strays, p.Hints(h)...)
	}
	if len(strays) > 0 {
		return fmt.Errorf("%w\n%s", err, strings.Join(strays, "\n"))
	}
	return err
}

func unusable(h *history.History, c *config.Config) error {
	for _, p := range peer.As[peer.Diagnoser](protocols.Of(c)) {
		if err := p.Unused(h); err != nil {
			return err
		}
	}
	target := &c.Target
	writes := slices.DeleteFunc(slices.Clone(h.Requests), func(r history.Request) bool {
		return r.Class != history.Write || h.Setting.Contract(r.Destination).Real
	})
	reply, last := h.LastReply(1), h.LastClaim(1)
	none := func(has func(history.Claim) bool) bool { return !slices.ContainsFunc(h.Claims, has) }
	// After a payment in prepare, the delivery may have nothing to write but its own rows.
	silent := c.HasDestination() && len(writes) == 0 && (!h.Paid(1) || len(c.Effects) == 0)
	switch {
	case silent && crashed(reply):
		return fmt.Errorf("worker %s died or failed: deliver ended with %s, and never called the fake destination with a write%s",
			reply.Worker, reply.How, unexpanded(target))
	case silent && reply.State == history.Rejected:
		return fmt.Errorf("the target rejected the delivery with %s, and never called the fake destination with a write: %s",
			reply.How, cmp.Or(redact.Clip(reply.Text, 400), "(no output)"))
	case silent:
		return fmt.Errorf("the target never called the fake destination with a write; deliver ended with %s%s", reply.How, whyNoWrite(h, c))
	case c.HasDestination() && len(h.Committed()) == 0:
		refused := writes[len(writes)-1]
		return fmt.Errorf("the fake destination refused the target's write: %s gave %d %s",
			refused.Route, refused.Response.Status, redact.Clip(strings.TrimSpace(refused.Response.Body), 400))
	case target.Claim.State != "" && none(func(c history.Claim) bool { return !c.Inferred }):
		return fmt.Errorf("claim.state is %q, but the target's JSON has nothing at that path: %s", target.Claim.State, shown(h))
	case target.Claim.StatePattern != nil && none(func(c history.Claim) bool { return !c.Inferred }):
		return fmt.Errorf("the pattern under claim.state matches nothing in the target's reply: %s", shown(h))
	case last.IsStatus() && last.State == history.Unknown && last.Inferred:
		return fmt.Errorf("the operation was not confirmed in the clean run: status (%s) ended with %s and has no state at %q "+
			"(set the path with target.claim.state): %s", target.Status, last.How, cmp.Or(target.Claim.State, "state"), shown(h))
	case last.State != history.Confirmed && (last.State != history.Pending || target.Status != nil):
		source := "the reply to the delivery"
		if last.IsStatus() {
			source = fmt.Sprintf("its status (%s)", target.Status)
		}
		return fmt.Errorf("the operation was not confirmed in the clean run: %s is %s (%s): %s", source, last.State, last.How, shown(h))
	case target.Claim.Receipt != "" && none(func(c history.Claim) bool { return c.Receipt != "" }):
		return fmt.Errorf("claim.receipt is %q, but the target's JSON has nothing at that path: %s", target.Claim.Receipt, shown(h))
	case len(h.Webhooks) > 0 && !slices.ContainsFunc(h.Webhooks, func(w history.Webhook) bool { return w.Status/100 == 2 }):
		return fmt.Errorf("the target acknowledged no webhook: POST %s gave %d. Events are signed with DRILL_WEBHOOK_SECRET",
			target.Webhook.Path, h.Webhooks[0].Status)
	}
	return nil
}

// crashed reports whether a delivery ended badly with neither a state nor an HTTP status.
func crashed(reply history.Claim) bool {
	return reply.State == history.Unknown && reply.Inferred && reply.Unread == "" && reply.HTTP == 0
}

// unexpanded names a variable under env that was written as in a shell, if there is one.
func unexpanded(target *config.Target) string {
	for name, value := range target.Env {
		if strings.Contains(value, "$DRILL_") {
			return fmt.Sprintf("\nUnder env, %s is %q as it stands: only ${NAME}, with braces, is replaced", name, value)
		}
	}
	return ""
}

func whyNoWrite(h *history.History, c *config.Config) string {
	if why := unexpanded(&c.Target); why != "" {
		return why
	}
	if h.FirstMark(history.Uncounted).Happened() {
		return "\nIt was called during prepare, where nothing is counted. If one of those actions makes the effect, move it to deliver"
	}
	if slices.ContainsFunc(h.Requests, func(r history.Request) bool { return r.Class != history.ModelTurn }) {
		return ""
	}
	if served := c.Protocols().At(config.AsDestination); len(c.Contracts) == 0 && len(served) > 0 {
		return "\nUnless its log shows another reason, " + served[0].Destination.Advice
	}
	return "\nUnless its log shows another reason, point its client at DRILL_URL, like env: {API_BASE: \"${DRILL_URL}\"}"
}

func shown(h *history.History) string {
	return cmp.Or(redact.Clip(h.LastClaim(1).Text, 400), "(no output)")
}
