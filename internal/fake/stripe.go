package fake

import (
	"cmp"
	_ "embed"
	"maps"
	"net/http"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/retrydrill/retrydrill/internal/fake/store"
	"github.com/retrydrill/retrydrill/internal/fields"
)

const stripeVersion = "2026-05-27.dahlia"

// The kinds of Stripe object, as their "object" field spells them.
const (
	intentObject   = "payment_intent"
	chargeObject   = "charge"
	refundObject   = "refund"
	customerObject = "customer"
	eventObject    = "event"
)

//go:embed contracts/stripe-v1.yaml
var v1YAML string

var stripeV1Dialect = &dialect{
	name: "stripe-v1",
	yaml: v1YAML,
	routes: []providerRoute{
		{name: "POST /v1/payment_intents", kind: "payment", check: checkPayment, write: createIntent},
		{name: "POST /v1/charges", kind: "payment", check: checkPayment, write: createCharge},
		{name: "POST /v1/refunds", kind: "refund", check: checkRefund, write: createRefund},
		{name: "POST /v1/charges/{charge}/refunds", kind: "refund", check: checkRefund, write: createRefund},
		{name: "POST /v1/customers", kind: "customer", check: checkMetadata, write: createCustomer},
		{name: "POST /v1/payment_intents/{id}/confirm", kind: "confirmation", write: confirmIntent},
		{name: "POST /v1/payment_intents/{id}/capture", kind: "capture", write: captureIntent},
		{name: "POST /v1/charges/{id}/capture", kind: "capture", write: captureCharge},
		{name: "POST /v1/payment_intents/{id}/cancel", kind: "cancellation", write: cancelIntent},
		stripeUpdate("payment_intents", intentObject, "payment_update"),
		stripeUpdate("charges", chargeObject, "payment_update"),
		stripeUpdate("refunds", refundObject, "refund_update"),
		stripeUpdate("customers", customerObject, "customer_update"),
		{name: "DELETE /v1/customers/{id}", kind: "customer_deletion", write: deleteCustomer},

		stripeRetrieve("payment_intents", intentObject, "payment"),
		stripeRetrieve("charges", chargeObject, "payment"),
		stripeRetrieve("refunds", refundObject, "refund"),
		stripeRetrieve("customers", customerObject, "customer"),
		stripeRetrieve("events", eventObject, ""),
		stripeList("payment_intents", intentObject, "payment", "customer"),
		stripeList("charges", chargeObject, "payment", "customer", "payment_intent", "transfer_group"),
		stripeList("refunds", refundObject, "refund", "payment_intent", "charge"),
		stripeList("charges/{charge}/refunds", refundObject, "refund", "charge"),
		stripeList("customers", customerObject, "customer", "email"),
		stripeList("events", eventObject, "", "type", "types"),
		stripeSearch("payment_intents", intentObject, "payment", "amount", "currency", "customer", "status"),
		stripeSearch("charges", chargeObject, "payment", "amount", "currency", "customer", "status", "refunded", "disputed"),
		stripeSearch("customers", customerObject, "customer", "email", "name", "phone"),
	},
	decode:     decodeForm,
	refuse:     refuseStripeV1,
	authorised: hasCredential,
	stamp:      stampStripe,
	existing: map[string]func(*store.Store, fields.Map) *refusal{
		"payment": existingPayment,
		"customer": func(s *store.Store, f fields.Map) *refusal {
			newCustomer(s, f.Text("id"), f)
			return nil
		},
	},
}

func stripeRequestID(id string) string { return "req_" + id[:14] }

func stampStripe(r *request, first string, header map[string]string) {
	header["Request-Id"] = stripeRequestID(r.id)
	header["Stripe-Version"] = cmp.Or(r.header.Get("Stripe-Version"), stripeVersion)
	if r.key != "" {
		header["Idempotency-Key"], header["Original-Request"] = r.key, stripeRequestID(first)
	}
}

func refuseStripeV1(_ *request, f refusal) reply {
	problem := fields.Map{"type": "invalid_request_error", "message": f.message}
	hint := ""
	switch f.reason {
	case mismatch:
		problem["type"] = "idempotency_error"
	case inFlight:
		f.code = "idempotency_key_in_use"
	case throttled:
		f.code = "rate_limit"
	case unavailable:
		problem["type"] = "api_error"
	case serverError:
		problem["type"], hint = "api_error", "false"
	case declined:
		problem["type"], problem["decline_code"], problem["message"] = "card_error", "generic_decline", "Your card was declined."
		f.code, hint = "card_declined", "false"
	}
	if f.code != "" {
		problem["code"] = f.code
	}
	if f.param != "" {
		problem["param"] = f.param
	}
	answer := jsonReply(f.status, fields.Map{"error": problem})
	if hint != "" {
		answer.headerName, answer.headerValue = "Stripe-Should-Retry", hint
	}
	return answer
}

func checkMetadata(r *request) *refusal {
	metadata := r.fields.Child("metadata")
	if metadata == nil && r.fields.Text("metadata") != "" || len(metadata) > 50 {
		return invalidf("Metadata must be up to 50 key-value pairs, written like metadata[order]=1.").coded("", "metadata")
	}
	for _, name := range slices.Sorted(maps.Keys(metadata)) {
		if value, ok := metadata[name].(string); !ok || utf8.RuneCountInString(name) > 40 || utf8.RuneCountInString(value) > 500 {
			return invalidf("Metadata keys can have up to 40 characters, and values must be strings of up to 500.").coded("", "metadata["+name+"]")
		}
	}
	return nil
}

// newStripeObject adds an object with the given text fields, which are null unless sent. Echoing only
// fields of a known type keeps typed SDKs working whatever else a request holds.
func newStripeObject(s *store.Store, kind, id string, sent fields.Map, texts ...string) *store.Object {
	f := fields.Map{"id": id, "object": kind, "created": s.Now().Unix(), "livemode": false, "metadata": fields.Map{}}
	for _, name := range texts {
		f[name] = nil
	}
	o := s.Add(kind, id, f)
	o.Hidden = fields.Map{}
	setStripeFields(o, sent, texts)
	return o
}

// setStripeFields takes an empty value to unset a field, as Stripe does.
func setStripeFields(o *store.Object, sent fields.Map, texts []string) {
	for _, name := range texts {
		if sent.Has(name) {
			o.Fields[name] = fields.OrNull(sent.Text(name))
		}
	}
	rest := maps.Clone(sent)
	maps.DeleteFunc(rest, func(name string, _ any) bool {
		_, echoed := o.Fields[name]
		return echoed || name == "expand"
	})
	o.Hidden.Merge(rest)
	if sent["metadata"] == "" {
		o.Fields["metadata"] = fields.Map{}
	}
	for name, value := range sent.Child("metadata") {
		if o.Fields.Child("metadata")[name] = fields.Text(value); value == "" {
			delete(o.Fields.Child("metadata"), name)
		}
	}
}

// stripeTexts are the text fields that a request can set on each kind of object.
var stripeTexts = map[string][]string{
	intentObject: {
		"customer", "description", "payment_method", "receipt_email", "setup_future_usage",
		"statement_descriptor", "statement_descriptor_suffix", "transfer_group",
	},
	chargeObject:   {"customer", "description", "payment_method", "receipt_email", "statement_descriptor", "transfer_group"},
	refundObject:   {"reason"},
	customerObject: {"description", "email", "name", "phone"},
}

func findStripe(s *store.Store, kind, id, param string) (*store.Object, *refusal) {
	if o := s.Find(kind, id); o != nil {
		return o, nil
	}
	status := http.StatusNotFound
	if param != "id" {
		status = http.StatusBadRequest
	}
	return nil, refusef(notFound, status,
		"No such %s: '%s'. If it should exist before the trial, put it under `objects` in a contract like stripe-v1.", kind, id).coded("resource_missing", param)
}

// showStripe answers with an object, and those that the request asks to expand.
func showStripe(s *store.Store, o *store.Object) func(*request) reply {
	return func(r *request) reply { return jsonReply(http.StatusOK, expanded(s, o, r, "")) }
}

func expanded(s *store.Store, o *store.Object, r *request, prefix string) fields.Map {
	f := maps.Clone(o.Fields)
	for _, item := range r.fields.Items("expand") {
		name, _, _ := strings.Cut(strings.TrimPrefix(fields.Text(item), prefix), ".")
		if inner := s.Find(strings.TrimPrefix(name, "latest_"), f.Text(name)); inner != nil {
			f[name] = inner.Fields
		}
		if name == "refunds" && o.Kind == chargeObject {
			refunds := s.Where(refundObject, func(refund *store.Object) bool { return refund.Fields.Text("charge") == o.ID })
			slices.Reverse(refunds)
			f[name] = fields.Map{"object": "list", "data": store.FieldsOf(refunds), "has_more": false, "url": "/v1/charges/" + o.ID + "/refunds"}
		}
	}
	return f
}

// stripeEvent records an event with the object as it is now.
func stripeEvent(s *store.Store, r *request, what string, o *store.Object) providerEvent {
	id := s.Mint("evt_", 24)
	body := fields.Map{
		"id": id, "object": "event", "api_version": stripeVersion, "created": s.Now().Unix(), "livemode": false,
		"pending_webhooks": int64(1), "type": what, "data": fields.Map{"object": o.Fields.Clone()},
		"request": fields.Map{"id": stripeRequestID(r.id), "idempotency_key": fields.OrNull(r.key)},
	}
	s.Add(eventObject, id, body)
	return providerEvent{ID: id, Type: what, body: body}
}
