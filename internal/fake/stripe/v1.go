// Package stripe fakes Stripe's API v1 and v2.
package stripe

import (
	"cmp"
	_ "embed"
	"maps"
	"net/http"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/retrydrill/retrydrill/internal/fake/provider"
	"github.com/retrydrill/retrydrill/internal/fake/store"
	"github.com/retrydrill/retrydrill/internal/fields"
)

const apiVersion = "2026-05-27.dahlia"

// The kinds of Stripe object, as their "object" field spells them.
const (
	intentObject   = "payment_intent"
	chargeObject   = "charge"
	refundObject   = "refund"
	customerObject = "customer"
	eventObject    = "event"
)

//go:embed stripe-v1.yaml
var v1YAML string

// V1 has payments, refunds and customers, and takes forms.
var V1 = &provider.Dialect{
	Name: "stripe-v1",
	YAML: v1YAML,
	Routes: []provider.Route{
		{Name: "POST /v1/payment_intents", Kind: "payment", Check: checkPayment, Write: createIntent},
		{Name: "POST /v1/charges", Kind: "payment", Check: checkPayment, Write: createCharge},
		{Name: "POST /v1/refunds", Kind: "refund", Check: checkRefund, Write: createRefund},
		{Name: "POST /v1/charges/{charge}/refunds", Kind: "refund", Check: checkRefund, Write: createRefund},
		{Name: "POST /v1/customers", Kind: "customer", Check: checkMetadata, Write: createCustomer},
		{Name: "POST /v1/payment_intents/{id}/confirm", Kind: "confirmation", Write: confirmIntent},
		{Name: "POST /v1/payment_intents/{id}/capture", Kind: "capture", Write: captureIntent},
		{Name: "POST /v1/charges/{id}/capture", Kind: "capture", Write: captureCharge},
		{Name: "POST /v1/payment_intents/{id}/cancel", Kind: "cancellation", Write: cancelIntent},
		updateRoute("payment_intents", intentObject, "payment_update"),
		updateRoute("charges", chargeObject, "payment_update"),
		updateRoute("refunds", refundObject, "refund_update"),
		updateRoute("customers", customerObject, "customer_update"),
		{Name: "DELETE /v1/customers/{id}", Kind: "customer_deletion", Write: deleteCustomer},

		retrieveRoute("payment_intents", intentObject, "payment"),
		retrieveRoute("charges", chargeObject, "payment"),
		retrieveRoute("refunds", refundObject, "refund"),
		retrieveRoute("customers", customerObject, "customer"),
		retrieveRoute("events", eventObject, ""),
		listRoute("payment_intents", intentObject, "payment", "customer"),
		listRoute("charges", chargeObject, "payment", "customer", "payment_intent", "transfer_group"),
		listRoute("refunds", refundObject, "refund", "payment_intent", "charge"),
		listRoute("charges/{charge}/refunds", refundObject, "refund", "charge"),
		listRoute("customers", customerObject, "customer", "email"),
		listRoute("events", eventObject, "", "type", "types"),
		searchRoute("payment_intents", intentObject, "payment", "amount", "currency", "customer", "status"),
		searchRoute("charges", chargeObject, "payment", "amount", "currency", "customer", "status", "refunded", "disputed"),
		searchRoute("customers", customerObject, "customer", "email", "name", "phone"),
	},
	Decode:     provider.DecodeForm,
	Refuse:     refuseV1,
	Authorised: provider.HasCredential,
	AddHeaders: addHeaders,
	Existing: map[string]func(*store.Store, fields.Map) *provider.Refusal{
		"payment": existingPayment,
		"customer": func(s *store.Store, f fields.Map) *provider.Refusal {
			newCustomer(s, f.Text("id"), f)
			return nil
		},
	},
}

func requestID(id string) string { return "req_" + id[:14] }

func addHeaders(r *provider.Request, first string, header map[string]string) {
	header["Request-Id"] = requestID(r.ID)
	header["Stripe-Version"] = cmp.Or(r.Header.Get("Stripe-Version"), apiVersion)
	if r.Key != "" {
		header["Idempotency-Key"], header["Original-Request"] = r.Key, requestID(first)
	}
}

func refuseV1(_ *provider.Request, f provider.Refusal) provider.Reply {
	problem := fields.Map{"type": "invalid_request_error", "message": f.Message}
	hint := ""
	switch f.Reason {
	case provider.Mismatch:
		problem["type"] = "idempotency_error"
	case provider.InFlight:
		f.Code = "idempotency_key_in_use"
	case provider.Throttled:
		f.Code = "rate_limit"
	case provider.Unavailable:
		problem["type"] = "api_error"
	case provider.ServerError:
		problem["type"], hint = "api_error", "false"
	case provider.Declined:
		problem["type"], problem["decline_code"], problem["message"] = "card_error", "generic_decline", "Your card was declined."
		f.Code, hint = "card_declined", "false"
	}
	if f.Code != "" {
		problem["code"] = f.Code
	}
	if f.Param != "" {
		problem["param"] = f.Param
	}
	answer := provider.JSONReply(f.Status, fields.Map{"error": problem})
	if hint != "" {
		answer.HeaderName, answer.HeaderValue = "Stripe-Should-Retry", hint
	}
	return answer
}

func checkMetadata(r *provider.Request) *provider.Refusal {
	metadata := r.Fields.Child("metadata")
	if metadata == nil && r.Fields.Text("metadata") != "" || len(metadata) > 50 {
		return provider.Invalidf("Metadata must be up to 50 key-value pairs, written like metadata[order]=1.").Coded("", "metadata")
	}
	for _, name := range slices.Sorted(maps.Keys(metadata)) {
		if value, ok := metadata[name].(string); !ok || utf8.RuneCountInString(name) > 40 || utf8.RuneCountInString(value) > 500 {
			return provider.Invalidf("Metadata keys can have up to 40 characters, and values must be strings of up to 500.").Coded("", "metadata["+name+"]")
		}
	}
	return nil
}

// newObject adds an object with the given text fields, which are null unless sent. Echoing only
// fields of a known type keeps typed SDKs working whatever else a request holds.
func newObject(s *store.Store, kind, id string, sent fields.Map, texts ...string) *store.Object {
	f := fields.Map{"id": id, "object": kind, "created": s.Now().Unix(), "livemode": false, "metadata": fields.Map{}}
	for _, name := range texts {
		f[name] = nil
	}
	o := s.Add(kind, id, f)
	o.Hidden = fields.Map{}
	setFields(o, sent, texts)
	return o
}

// setFields takes an empty value to unset a field, as Stripe does.
func setFields(o *store.Object, sent fields.Map, texts []string) {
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
		if value == "" {
			delete(o.Fields.Child("metadata"), name)
		} else {
			o.Fields.Child("metadata")[name] = fields.Text(value)
		}
	}
}

// textFields are the text fields that a request can set on each kind of object.
var textFields = map[string][]string{
	intentObject: {
		"customer", "description", "payment_method", "receipt_email", "setup_future_usage",
		"statement_descriptor", "statement_descriptor_suffix", "transfer_group",
	},
	chargeObject:   {"customer", "description", "payment_method", "receipt_email", "statement_descriptor", "transfer_group"},
	refundObject:   {"reason"},
	customerObject: {"description", "email", "name", "phone"},
}

func find(s *store.Store, kind, id, param string) (*store.Object, *provider.Refusal) {
	if o := s.Find(kind, id); o != nil {
		return o, nil
	}
	status := http.StatusNotFound
	if param != "id" {
		status = http.StatusBadRequest
	}
	return nil, provider.Refusef(provider.NotFound, status,
		"No such %s: '%s'. If it should exist before the trial, put it under `objects` in a contract like stripe-v1.", kind, id).Coded("resource_missing", param)
}

// show answers with an object, and those that the request asks to expand.
func show(s *store.Store, o *store.Object) func(*provider.Request) provider.Reply {
	return func(r *provider.Request) provider.Reply {
		return provider.JSONReply(http.StatusOK, expanded(s, o, r, ""))
	}
}

func expanded(s *store.Store, o *store.Object, r *provider.Request, prefix string) fields.Map {
	f := maps.Clone(o.Fields)
	for _, item := range r.Fields.Items("expand") {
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

// recordEvent records an event with the object as it is now.
func recordEvent(s *store.Store, r *provider.Request, what string, o *store.Object) provider.Event {
	id := s.NewID("evt_", 24)
	body := fields.Map{
		"id": id, "object": "event", "api_version": apiVersion, "created": s.Now().Unix(), "livemode": false,
		"pending_webhooks": int64(1), "type": what, "data": fields.Map{"object": o.Fields.Clone()},
		"request": fields.Map{"id": requestID(r.ID), "idempotency_key": fields.OrNull(r.Key)},
	}
	s.Add(eventObject, id, body)
	return provider.Event{ID: id, Type: what, Body: body}
}
