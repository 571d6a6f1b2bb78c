// Package stripe fakes Stripe's API v1 and v2.
package stripe

import (
	"cmp"
	_ "embed"

	"github.com/retrydrill/retrydrill/internal/fake/provider"
	"github.com/retrydrill/retrydrill/internal/fake/store"
	"github.com/retrydrill/retrydrill/internal/fields"
)

const apiVersion = "2026-05-27.dahlia"

//go:embed stripe-v1.yaml
var v1YAML string

// V1 has payments, Checkout, Billing and transfers, and takes forms.
var V1 = &provider.Dialect{
	Name:       "stripe-v1",
	YAML:       v1YAML,
	Routes:     routesV1(),
	Decode:     provider.DecodeForm,
	Refuse:     refuseV1,
	Authorised: provider.HasCredential,
	AddHeaders: addHeaders,
	Envelope:   ownEvent,
	Existing:   existing(),
	Payer:      &provider.Payer{Offer: lastOffer, Invitations: openSecrets, Pay: pay},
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
		problem, hint = declinedError(), "false"
	}
	problem.Merge(f.Details)
	if f.Code != "" {
		problem["code"] = f.Code
	}
	if f.Param != "" {
		problem["param"] = f.Param
	}
	answer := reply(fields.Map{"error": problem})
	answer.Status = f.Status
	if hint != "" {
		answer.HeaderName, answer.HeaderValue = "Stripe-Should-Retry", hint
	}
	return answer
}

// ownEvent tells of an object of a contract's own route.
func ownEvent(s *store.Store, r *provider.Request, what string, o *store.Object) provider.Event {
	c := newCall(s, r)
	c.emit(what, o)
	return c.events[0]
}
