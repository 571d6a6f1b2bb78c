package stripe

import (
	"cmp"
	"net/http"
	"slices"

	"github.com/retrydrill/retrydrill/internal/fake/provider"
	"github.com/retrydrill/retrydrill/internal/fake/store"
	"github.com/retrydrill/retrydrill/internal/fields"
)

func newCustomer(s *store.Store, id string, sent fields.Map) *store.Object {
	return newObject(s, customerObject, id, sent, textFields[customerObject]...)
}

func createCustomer(s *store.Store, r *provider.Request) (provider.Change, *provider.Refusal) {
	customer := newCustomer(s, s.NewID("cus_", 14), r.Fields)
	done := provider.Created(customer, show(s, customer))
	done.Events = []provider.Event{recordEvent(s, r, "customer.created", customer)}
	return done, nil
}

func deleteCustomer(s *store.Store, r *provider.Request) (provider.Change, *provider.Refusal) {
	customer, refused := find(s, customerObject, r.PathParams["id"], "id")
	if refused != nil {
		return provider.Change{}, refused
	}
	s.Delete(customer)
	done := provider.Updated(customer, func(*provider.Request) provider.Reply {
		return provider.JSONReply(http.StatusOK, fields.Map{"id": customer.ID, "object": customerObject, "deleted": true})
	})
	done.Events = []provider.Event{recordEvent(s, r, "customer.deleted", customer)}
	return done, nil
}

func updateRoute(collection, object, kind string) provider.Route {
	check := func(r *provider.Request) *provider.Refusal {
		return cmp.Or(checkAmount(r.Fields, "amount"), checkMetadata(r))
	}
	write := func(s *store.Store, r *provider.Request) (provider.Change, *provider.Refusal) {
		o, refused := find(s, object, r.PathParams["id"], "id")
		if refused != nil {
			return provider.Change{}, refused
		}
		before := fields.JSON([]fields.Map{o.Fields, o.Hidden})
		if r.Fields.Has("amount") {
			if !slices.Contains(unconfirmed, o.Fields.Text("status")) {
				return provider.Change{}, provider.Invalidf("The amount of this %s can no longer be changed.", object).Coded("payment_intent_unexpected_state", "amount")
			}
			o.Fields["amount"] = r.Fields.Number("amount")
		}
		setFields(o, r.Fields, textFields[object])
		if fields.JSON([]fields.Map{o.Fields, o.Hidden}) == before {
			return provider.Change{Answer: show(s, o)}, nil
		}
		done := provider.Updated(o, show(s, o))
		// Stripe has no event for an updated payment intent.
		done.Silent = object == intentObject
		if !done.Silent {
			done.Events = []provider.Event{recordEvent(s, r, object+".updated", o)}
		}
		return done, nil
	}
	return provider.Route{Name: "POST /v1/" + collection + "/{id}", Kind: kind, Check: check, Write: write}
}

func retrieveRoute(collection, object, kind string) provider.Route {
	return provider.Route{Name: "GET /v1/" + collection + "/{id}", Kind: kind, Read: func(s *store.Store, r *provider.Request) (provider.Reply, *provider.Refusal) {
		o, refused := find(s, object, r.PathParams["id"], "id")
		if refused != nil {
			return provider.Reply{}, refused
		}
		return show(s, o)(r), nil
	}}
}
