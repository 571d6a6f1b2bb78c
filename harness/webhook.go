package harness

import "github.com/retrydrill/retrydrill/internal/plan"

// Sending is a way to send the destination's events so far to target.webhook.
type Sending string

// The ways to send.
const (
	InOrder   = Sending(plan.Due)       // those not yet acknowledged
	Reversed  = Sending(plan.Reversed)  // likewise, newest first
	Twice     = Sending(plan.Twice)     // likewise, each to two workers at the same time
	Again     = Sending(plan.Again)     // all, acknowledged or not
	Rewrapped = Sending(plan.Rewrapped) // all, each in a new envelope
)

// WithholdWebhooks keeps events back until SendWebhooks or Settle. Otherwise each is sent after the delivery's reply.
func (t *Trial) WithholdWebhooks() { t.do(plan.Step{Webhooks: plan.Withhold}) }

// SendWebhooks sends events now.
func (t *Trial) SendWebhooks(how Sending) { t.do(plan.Step{Webhooks: plan.Sending(how)}) }
