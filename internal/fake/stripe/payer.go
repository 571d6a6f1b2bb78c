package stripe

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/retrydrill/retrydrill/internal/fake/provider"
	"github.com/retrydrill/retrydrill/internal/fake/store"
	"github.com/retrydrill/retrydrill/internal/fields"
	"github.com/retrydrill/retrydrill/internal/history"
)

// payableID matches the id of a session or an intent, also as the start of its client secret or in its URL.
var payableID = regexp.MustCompile(`(cs_test|pi|seti)_[0-9a-f]{24}`)

// payable returns the session or intent that the payer could pay now, in whichever account it is, or nil.
func payable(s *store.Store, id string) *store.Object {
	o := cmp.Or(s.Find(sessionObject, id), s.Find(intentObject, id), s.Find(setupObject, id))
	if o == nil || o.Background || !o.Hidden.Flag(hiddenPayable) {
		return nil
	}
	if status := o.Fields.Text("status"); status != "open" && !slices.Contains(unconfirmed, status) {
		return nil
	}
	return o
}

func lastOffer(s *store.Store, text string) string {
	for _, id := range slices.Backward(payableID.FindAllString(text, -1)) {
		if payable(s, id) != nil {
			return id
		}
	}
	return ""
}

// openSecrets returns the client secrets in a text whose intents are still to be confirmed.
func openSecrets(s *store.Store, text string) (secrets []string) {
	for _, at := range payableID.FindAllStringIndex(text, -1) {
		id := text[at[0]:at[1]]
		o := cmp.Or(s.Find(intentObject, id), s.Find(setupObject, id))
		if o == nil || o.Background || !slices.Contains(unconfirmed, o.Fields.Text("status")) {
			continue
		}
		if secret := o.Fields.Text("client_secret"); secret != "" && strings.HasPrefix(text[at[0]:], secret) {
			secrets = append(secrets, secret)
		}
	}
	return secrets
}

func pay(s *store.Store, id string) (provider.Change, fields.Map) {
	o := payable(s, id)
	c := &call{store: s, account: o.Owner, version: o.Hidden.Text(hiddenVersion), writes: true}
	params := o.Hidden.Child(hiddenSent).Overlaid(pick(o.Fields, "amount", "amount_total", "currency"))
	switch o.Kind {
	case sessionObject:
		c.completeSession(o)
	case intentObject:
		c.payIntent(o)
	default:
		c.count(o, history.Effect{Kind: "setup", Free: true})
		c.completeSetup(o)
	}
	return c.change(), params
}

// payIntent confirms an intent with the payer's card.
func (c *call) payIntent(intent *store.Object) {
	if !intent.Fields.Has("payment_method") {
		intent.Fields["payment_method"] = c.method("").ID
	}
	c.countPayment(intent, history.Effect{Confirms: true})
	c.charge(intent)
}
