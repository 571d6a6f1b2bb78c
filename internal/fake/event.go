package fake

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"encoding/hex"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/retrydrill/retrydrill/internal/contract"
	"github.com/retrydrill/retrydrill/internal/fake/provider"
	"github.com/retrydrill/retrydrill/internal/fake/store"
	"github.com/retrydrill/retrydrill/internal/fields"
)

// Event is one webhook event.
type Event struct {
	ID, Type string
	// Effect is the index of the effect that it tells of, among those that the commit returned, or NoEffect.
	Effect int

	// body is a snapshot: nothing changes it.
	body      fields.Map
	signature contract.Signature
	secret    string
}

// eventsOf returns the events of a commit's effect, which has that index among the commit's.
func (d *Destination) eventsOf(done provider.Change, effect int) []Event {
	if !d.contract.SendsWebhooks() || done.Silent {
		return nil
	}
	told := done.Events
	if len(told) == 0 {
		told = []provider.Event{standardEnvelope(&d.store, nil, d.standardType(done), done.Object)}
	}
	var events []Event
	for _, e := range told {
		events = append(events, Event{ID: e.ID, Type: e.Type, Effect: effect, body: e.Body, signature: d.contract.terms.Webhooks, secret: d.secret})
	}
	return events
}

// withOwnEvents gives a change the events that its route emits, in the provider's envelope.
func (x *Exchange) withOwnEvents(done provider.Change) provider.Change {
	d, own := x.destination, x.route.own
	if own == nil {
		return done
	}
	// An event spells the kind as its own contract does, even if another destination's spelling names the effect.
	done.Effect.Kind = own.Effect
	if own.Emits == nil && !own.Native || !d.contract.SendsWebhooks() {
		return done
	}
	types, envelope := own.Emits, d.contract.dialect.Envelope
	if types == nil {
		types = []string{d.standardType(done)}
	}
	if envelope == nil {
		envelope = standardEnvelope
	}
	for _, what := range types {
		done.Events = append(done.Events, envelope(&d.store, x.request, what, done.Object))
	}
	done.Silent = len(types) == 0
	return done
}

// standardType is that of the event of a route that names none.
func (d *Destination) standardType(done provider.Change) string {
	switch {
	case d.store.Find(done.Object.Kind, done.Object.ID) == nil:
		return done.Object.Kind + ".deleted"
	case done.Effect.Update:
		return done.Object.Kind + ".updated"
	}
	return done.Effect.Kind + ".created"
}

// standardEnvelope has the shape that Standard Webhooks recommends.
func standardEnvelope(s *store.Store, _ *provider.Request, what string, o *store.Object) provider.Event {
	return provider.Event{ID: s.NewID("msg_", 24), Type: what, Body: fields.Map{
		"type": what, "timestamp": s.Now().UTC().Format(time.RFC3339), "data": o.Fields.Clone(),
	}}
}

// Sign returns the headers and the body of one sending, as the provider makes them.
func (e Event) Sign(at time.Time) (http.Header, []byte) {
	body, unix := fields.JSON(e.body), strconv.FormatInt(at.Unix(), 10)
	header := http.Header{"Content-Type": {"application/json"}}
	switch e.signature {
	case contract.StripeWebhooks:
		body = fields.JSONWithIDFirst(e.body)
		header.Set("Stripe-Signature", "t="+unix+",v1="+hex.EncodeToString(sign([]byte(e.secret), unix+"."+body)))
	case contract.MetaWebhooks:
		header.Set("X-Hub-Signature-256", "sha256="+hex.EncodeToString(sign([]byte(e.secret), body)))
	default:
		// Options says that the secret is base64.
		secret, _ := base64.StdEncoding.DecodeString(strings.TrimPrefix(e.secret, "whsec_"))
		header.Set("Webhook-Id", e.ID)
		header.Set("Webhook-Timestamp", unix)
		header.Set("Webhook-Signature", "v1,"+base64.StdEncoding.EncodeToString(sign(secret, e.ID+"."+unix+"."+body)))
	}
	return header, []byte(body)
}

func sign(secret []byte, message string) []byte {
	mac := hmac.New(sha256.New, secret)
	mac.Write([]byte(message))
	return mac.Sum(nil)
}

// HasEnvelope reports whether Rewrapped gives the event a new id.
func (e Event) HasEnvelope() bool { return e.body.Has("id") }

// Rewrapped is the same news under a new event id, where the id is part of the body, as Stripe's is.
// WhatsApp has no event id, and Standard Webhooks promises that an event keeps its id, so theirs stay as they are.
func (e Event) Rewrapped() Event {
	if !e.HasEnvelope() {
		return e
	}
	sum := sha256.Sum256([]byte(e.ID))
	e.ID = "evt_" + hex.EncodeToString(sum[:12])
	e.body = e.body.Clone()
	e.body["id"] = e.ID
	return e
}
