package learn

import (
	"slices"

	"github.com/retrydrill/retrydrill/internal/content"
	"github.com/retrydrill/retrydrill/internal/history"
)

// presumed returns a sample for each write that a real server took. Faults are aimed at these, but only rows are counted.
func (run *cleanRun) presumed() (samples []sample) {
	h, values := run.h, content.ValuesOf(*run.h.Operation(1))
	for _, e := range h.Presumed() {
		r := h.Request(e.Request)
		samples = append(samples, sample{
			Endpoint: h.EndpointOf(e), effect: e, request: r, key: values.Mask(r.SentKey()),
			afterWebhook: slices.ContainsFunc(h.Webhooks, func(w history.Webhook) bool { return w.Sent.Before(r.Arrived) }),
		})
	}
	return samples
}

// forwardsParams reports whether the operation's amount or text reached a real server.
func (run *cleanRun) forwardsParams() bool {
	return slices.ContainsFunc(run.presumed(), func(s sample) bool { return content.Shows(content.Joined(s.request.Params), run.params) })
}
