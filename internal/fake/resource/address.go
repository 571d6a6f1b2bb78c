package resource

import (
	"cmp"
	"net/http"
	"slices"

	"github.com/retrydrill/retrydrill/internal/contract"
	"github.com/retrydrill/retrydrill/internal/fake/provider"
	"github.com/retrydrill/retrydrill/internal/fake/store"
	"github.com/retrydrill/retrydrill/internal/fields"
)

// address is how a request names an object: by the route's `by`, else by the path's last parameter, else by a parameter for its id.
func (res *resource) address(r *provider.Request) (name, value string) {
	if res.By != "" {
		return res.By, r.Parameters().Text(res.By)
	}
	if last := res.lastParameter(); last != "" {
		return last, r.PathParams[last]
	}
	params := r.Parameters()
	return "id", cmp.Or(params.Text("id"), params.Text(res.Object+"_id"))
}

// addressed finds the object whose id, or whose field of the parameter's name, a request gives.
func (res *resource) addressed(s *store.Store, r *provider.Request) (*store.Object, *provider.Refusal) {
	name, value := res.address(r)
	found := s.Where(res.Object, func(o *store.Object) bool { return o.ID == value || holds(o, name, value) })
	if value == "" && res.Verb == contract.Get {
		found = res.filtered(s, r)
	}
	if len(found) == 0 {
		return nil, provider.Refusef(provider.NotFound, http.StatusNotFound,
			"There is no %s %s. If it should exist before the trial, put it under `objects` in the contract.", res.Object, cmp.Or(value, "like that"))
	}
	if res.By != "" {
		return found[len(found)-1], nil // a value such as a key may have been used again
	}
	return found[0], nil
}

// subject is the object of an update or a delete. Where a contract neither creates nor lists objects of
// a kind, any that a write names is taken to exist, until it is deleted.
// It is nil, with no refusal, for a key that has ended already.
func (res *resource) subject(s *store.Store, r *provider.Request) (*store.Object, *provider.Refusal) {
	if _, named := res.address(r); res.Key == contract.EndsKey && named == "" {
		return madeWith(s, res.Object, r.Key), nil
	}
	o, refused := res.addressed(s, r)
	if refused == nil || !res.assumesObjects {
		return o, refused
	}
	_, id := res.address(r)
	id = cmp.Or(id, res.Object)
	if o := s.Find(res.Object, id); o != nil {
		return o, nil
	}
	if s.WasDeleted(res.Object, id) {
		return nil, provider.Refusef(provider.NotFound, http.StatusNotFound, "The %s %s has been deleted.", res.Object, id)
	}
	o = s.Add(res.Object, id, fields.Map{})
	for name, value := range r.PathParams {
		o.Fields[name] = value
	}
	o.Fields["id"], o.Assumed = id, true
	return o, nil
}

// madeWith returns the newest object that still has a key, or nil.
func madeWith(s *store.Store, kind, key string) *store.Object {
	for _, o := range slices.Backward(s.All(kind)) {
		if key != "" && o.Key == key {
			return o
		}
	}
	return nil
}
