package fake

import (
	"cmp"
	"net/http"
	"slices"

	"github.com/retrydrill/retrydrill/internal/fake/store"
	"github.com/retrydrill/retrydrill/internal/fields"
)

func newCustomer(s *store.Store, id string, sent fields.Map) *store.Object {
	return newStripeObject(s, customerObject, id, sent, stripeTexts[customerObject]...)
}

func createCustomer(s *store.Store, r *request) (change, *refusal) {
	customer := newCustomer(s, s.Mint("cus_", 14), r.fields)
	done := created(customer, showStripe(s, customer))
	done.events = []providerEvent{stripeEvent(s, r, "customer.created", customer)}
	return done, nil
}

func deleteCustomer(s *store.Store, r *request) (change, *refusal) {
	customer, refused := findStripe(s, customerObject, r.pathParams["id"], "id")
	if refused != nil {
		return change{}, refused
	}
	s.Delete(customer)
	done := updated(customer, func(*request) reply {
		return jsonReply(http.StatusOK, fields.Map{"id": customer.ID, "object": customerObject, "deleted": true})
	})
	done.events = []providerEvent{stripeEvent(s, r, "customer.deleted", customer)}
	return done, nil
}

func stripeUpdate(collection, object, kind string) providerRoute {
	check := func(r *request) *refusal { return cmp.Or(checkAmount(r.fields, "amount"), checkMetadata(r)) }
	write := func(s *store.Store, r *request) (change, *refusal) {
		o, refused := findStripe(s, object, r.pathParams["id"], "id")
		if refused != nil {
			return change{}, refused
		}
		before := fields.JSON([]fields.Map{o.Fields, o.Hidden})
		if r.fields.Has("amount") {
			if !slices.Contains(unconfirmed, o.Fields.Text("status")) {
				return change{}, invalidf("The amount of this %s can no longer be changed.", object).coded("payment_intent_unexpected_state", "amount")
			}
			o.Fields["amount"] = r.fields.Number("amount")
		}
		setStripeFields(o, r.fields, stripeTexts[object])
		if fields.JSON([]fields.Map{o.Fields, o.Hidden}) == before {
			return change{answer: showStripe(s, o)}, nil
		}
		done := updated(o, showStripe(s, o))
		// Stripe has no event for an updated payment intent.
		if done.silent = object == intentObject; !done.silent {
			done.events = []providerEvent{stripeEvent(s, r, object+".updated", o)}
		}
		return done, nil
	}
	return providerRoute{name: "POST /v1/" + collection + "/{id}", kind: kind, check: check, write: write}
}

func stripeRetrieve(collection, object, kind string) providerRoute {
	return providerRoute{name: "GET /v1/" + collection + "/{id}", kind: kind, read: func(s *store.Store, r *request) (reply, *refusal) {
		o, refused := findStripe(s, object, r.pathParams["id"], "id")
		if refused != nil {
			return reply{}, refused
		}
		return showStripe(s, o)(r), nil
	}}
}
