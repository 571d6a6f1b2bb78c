package trial

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/retrydrill/retrydrill/internal/check"
	"github.com/retrydrill/retrydrill/internal/config"
	"github.com/retrydrill/retrydrill/internal/history"
	"github.com/retrydrill/retrydrill/internal/plan"
	"github.com/retrydrill/retrydrill/internal/result"
)

// Baseline is how the target behaves without faults.
type Baseline struct {
	Writes []history.CleanWrite
	Expect []history.Expectation
	// SendsParams is set if the amount or the text reaches a destination.
	SendsParams bool
	// Background is set if the target replies first and works afterwards.
	Background bool
	// NeedsRecover is set if it is the recover action that makes the writes, as with an outbox.
	NeedsRecover bool
	// RecoverFailure is how the recover action ended, if it did not succeed.
	RecoverFailure string
	// Lead is the longest that the target took to get to a write.
	Lead time.Duration
}

// Clean runs the trial without faults, and keeps its Baseline. The error says why no other trial can be run.
func (r *Run) Clean(ctx context.Context, story string) (result.Trial, error) {
	t := r.Begin(ctx, Label{Scenario: "clean", Story: story})
	t.Do(plan.Step{Deliver: "a"})
	t.settle()
	t.Close()
	err := cmp.Or(ctx.Err(), t.err)
	if err == nil {
		if err = t.unusable(); err != nil {
			err = t.members[len(t.members)-1].Blame(fmt.Errorf("%w%s", err, t.strayRequests()))
		}
	}
	if err != nil {
		t.err = errors.New(t.redact(err.Error()))
		return t.conclude(), t.err
	}
	r.Baseline = learn(&t.history, r.Config)
	r.Baseline.RecoverFailure = t.recoverFailure
	t.history.Setting.Writes, t.history.Setting.Expect = r.Baseline.Writes, r.Baseline.Expect
	for i := range t.history.Requests {
		if request := &t.history.Requests[i]; request.Class == history.Write {
			request.Write = check.Classify(&t.history, request)
		}
	}
	return t.conclude(), nil
}

func learn(h *history.History, c *config.Config) Baseline {
	reply := h.LastReply(1)
	b := Baseline{SendsParams: check.SendsParams(h), Background: reply.State == history.Pending}
	b.Writes, b.Expect = check.Learn(h, c.Expect.Kinds)
	since := h.Delivery(1).Began
	for _, e := range h.Effects {
		r := h.Request(e.Request)
		for _, w := range h.Webhooks {
			if since.Before(w.Sent) && w.Sent.Before(r.Arrived) {
				since = w.Sent
			}
		}
		if recovered := h.FirstMark(history.Recovered); recovered.Before(r.Arrived) {
			b.NeedsRecover = true
			if since.Before(recovered) {
				since = recovered
			}
		}
		prompted := slices.ContainsFunc(h.Webhooks, func(w history.Webhook) bool { return w.Sent.Before(r.Arrived) && r.Arrived.Before(w.Ended) })
		b.Background = b.Background || (reply.At.Before(r.Arrived) && !prompted)
		b.Lead, since = max(b.Lead, time.Duration((r.Arrived.Ms-since.Ms)*float64(time.Millisecond))), e.At
	}
	return b
}

var goClient = regexp.MustCompile(`Go-http-client|GoBindings|aws-sdk-go|go-resty`)

// unusable says why the clean run gives nothing to compare faulty runs with.
func (t *Trial) unusable() error {
	h, target := &t.history, &t.config.Target
	writes := slices.DeleteFunc(slices.Clone(h.Requests), func(r history.Request) bool { return r.Class != history.Write })
	reply, last := h.LastReply(1), h.LastClaim(1)
	none := func(has func(history.Claim) bool) bool { return !slices.ContainsFunc(h.Claims, has) }
	switch {
	case len(writes) == 0:
		return fmt.Errorf("the target never called the fake destination with a write; deliver ended with %s%s", reply.How, t.whyNoWrite())
	case len(h.Effects) == 0:
		refused := writes[len(writes)-1]
		return fmt.Errorf("the fake destination refused the target's write: %s gave %d %s",
			refused.Route, refused.Response.Status, clip(strings.TrimSpace(refused.Response.Body), 400))
	case target.Claim.State != "" && none(func(c history.Claim) bool { return !c.Inferred }):
		return fmt.Errorf("claim.state is %q, but the target's JSON has nothing at that path: %s", target.Claim.State, t.shown())
	case last.IsStatus() && last.State == history.Unknown && last.Inferred:
		return fmt.Errorf("the operation was not confirmed in the clean run: status (%s) ended with %s and has no state at %q "+
			"(set the path with target.claim.state): %s", target.Status, last.How, cmp.Or(target.Claim.State, "state"), t.shown())
	case last.State != history.Confirmed && (last.State != history.Pending || target.Status != nil):
		source := "the reply to the delivery"
		if last.IsStatus() {
			source = fmt.Sprintf("its status (%s)", target.Status)
		}
		return fmt.Errorf("the operation was not confirmed in the clean run: %s is %s (%s): %s", source, last.State, last.How, t.shown())
	case target.Claim.Receipt != "" && none(func(c history.Claim) bool { return c.Receipt != "" }):
		return fmt.Errorf("claim.receipt is %q, but the target's JSON has nothing at that path: %s", target.Claim.Receipt, t.shown())
	case len(h.Webhooks) > 0 && !slices.ContainsFunc(h.Webhooks, func(w history.Webhook) bool { return w.Status/100 == 2 }):
		return fmt.Errorf("the target acknowledged no webhook: POST %s gave %d. Events are signed with DRILL_WEBHOOK_SECRET",
			target.Webhook, h.Webhooks[0].Status)
	case target.Clock == config.Faketime && goClient.MatchString(writes[0].Header["User-Agent"]):
		return errors.New("clock: faketime cannot move the clock of a Go program; use clock: offset or clock: real")
	}
	return nil
}

func (t *Trial) whyNoWrite() string {
	for name, value := range t.config.Target.Env {
		if strings.Contains(value, "$DRILL_") {
			return fmt.Sprintf("\nUnder env, %s is %q as it stands: only ${NAME}, with braces, is replaced", name, value)
		}
	}
	if len(t.history.Requests) > 0 {
		return ""
	}
	return "\nUnless its log shows another reason, point its client at DRILL_URL, like env: {API_BASE: \"${DRILL_URL}\"}"
}

func (t *Trial) shown() string {
	return cmp.Or(clip(t.redact(t.history.LastClaim(1).Text), 400), "(no output)")
}

// strayRequests tells of requests that went where no fake was, which often explain a clean run that went wrong.
func (t *Trial) strayRequests() string {
	var text strings.Builder
	for _, note := range Strays(&t.history) {
		text.WriteString("\n" + note)
	}
	return text.String()
}

// Strays names each route that a fake lacks and each host that was blocked, once, with what to do about it.
func Strays(h *history.History) []string {
	var notes []string
	for _, r := range h.Requests {
		if r.Class == history.Unrouted {
			path, _, _ := strings.Cut(r.URL, "?")
			route := r.Method + " " + path
			if !strings.Contains(r.Route, path) {
				route = r.Route
			}
			notes = append(notes, fmt.Sprintf("%s has no route for %s. To add it: destination: {like: %s, routes: [{%s: %q, effect: ...}]}",
				r.Destination, route, r.Destination, map[bool]string{true: "get", false: "create"}[r.Method == "GET"], r.Method+" "+path))
		}
	}
	for _, m := range h.Marks {
		if m.Kind == history.Blocked {
			notes = append(notes, fmt.Sprintf("The target tried to reach %s, which was blocked. If that is the destination, list it under the contract's hosts.", m.Text))
		}
	}
	slices.Sort(notes)
	notes = slices.Compact(notes)
	return notes[:min(len(notes), 10)]
}
