package stripe

import (
	"cmp"
	"slices"
	"strings"

	"github.com/retrydrill/retrydrill/internal/fake/provider"
	"github.com/retrydrill/retrydrill/internal/fake/store"
	"github.com/retrydrill/retrydrill/internal/fields"
	"github.com/retrydrill/retrydrill/internal/history"
)

// route is a write on the resource. Its name follows the resource's path.
func (res *resource) route(method, suffix, kind string, do action, checks ...check) provider.Route {
	return provider.Route{Name: method + " /v1/" + res.Path + suffix, Kind: kind, Write: do.write, Check: func(r *provider.Request) *provider.Refusal {
		for _, check := range append([]check{res.checkWrite}, checks...) {
			if refused := check(r); refused != nil {
				return refused
			}
		}
		return nil
	}}
}

// plainRoutes are those that the resource's data describes.
func (res *resource) plainRoutes() (routes []provider.Route) {
	for _, verb := range res.Serves {
		switch verb {
		case "create":
			routes = append(routes, res.route("POST", "", res.Kind, res.create, needs(res.Needs...), res.checkOneOf))
		case "update":
			routes = append(routes, res.route("POST", "/{id}", res.Kind+"_update", res.update, res.checkChanges))
		case "delete":
			routes = append(routes, res.route("DELETE", "/{id}", res.Kind+"_deletion", res.delete))
		case "retrieve":
			routes = append(routes, res.lookUp(res.Path+"/{id}", res.retrieve))
		case "list":
			routes = append(routes, res.listRoute(res.Path, (*call).all))
		default:
			panic("resources.yaml: no route is called " + verb)
		}
	}
	if len(res.Search) > 0 {
		routes = append(routes, res.searchRoute())
	}
	return routes
}

// lookUp is a read that answers with one of the resource's objects.
func (res *resource) lookUp(path string, find action) provider.Route {
	return provider.Route{Name: "GET /v1/" + path, Kind: res.Kind, Read: func(s *store.Store, r *provider.Request) (provider.Reply, *provider.Refusal) {
		c := newCall(s, r)
		o, refused := find(c)
		if len(res.Accepts) > 0 {
			refused = cmp.Or(refused, checkKnown(c.sent, []string{"client_secret"}))
		}
		if refused := cmp.Or(refused, checkExpand(c.sent, res, "")); refused != nil {
			return provider.Reply{}, refused
		}
		return c.show(o.Fields), nil
	}}
}

func (res *resource) retrieve(c *call) (*store.Object, *provider.Refusal) {
	if res.object == customerObject && c.store.WasDeleted(customerObject, c.id) {
		return deleted(customerObject, c.id), nil
	}
	return c.find(res.object, c.id, "id")
}

// unannounced lists the events that Stripe does not have, or sends only to a Connect endpoint.
var unannounced = strings.Fields(`account.created account.deleted account_link.created payment_method.created
	checkout.session.updated payment_intent.updated setup_intent.updated source.updated customer_balance_transaction.updated`)

func alreadyExists(object string) *provider.Refusal {
	return provider.Invalidf("%s already exists.", strings.ToUpper(object[:1])+object[1:]).Coded("resource_already_exists", "id")
}

func (res *resource) create(c *call) (*store.Object, *provider.Refusal) {
	id := ""
	if res.OwnID {
		id = c.sent.Text("id")
	}
	if id != "" && c.get(res.object, id) != nil {
		return nil, alreadyExists(res.object)
	}
	if refused := cmp.Or(checkDefaultPrice(c.sent), c.useCard(c.sent)); refused != nil {
		return nil, refused
	}
	o := c.add(res.object, id, nil)
	c.takeParameters(o)
	c.count(o, history.Effect{Free: res.Free})
	if what := res.object + ".created"; !slices.Contains(unannounced, what) {
		c.emit(what, o)
	}
	switch {
	case res.object == productObject:
		c.completeProduct(o)
	case res.object == customerObject && c.sent.Text("payment_method") != "":
		c.attach(c.method(c.sent.Text("payment_method")), o.ID)
	}
	return o, nil
}

func (res *resource) update(c *call) (*store.Object, *provider.Refusal) {
	o, refused := c.find(res.object, c.id, "id")
	if refused == nil {
		refused = c.useToken()
	}
	if refused != nil {
		return nil, refused
	}
	c.edit(o, res.Free, func() { c.takeParameters(o) })
	return o, nil
}

func (c *call) takeParameters(o *store.Object) {
	c.takeSource(o)
	setFields(o, c.sent)
}

// edit counts a change to an object and tells of it, unless it changes nothing.
func (c *call) edit(o *store.Object, free bool, change func()) {
	before, state := o.Fields.Clone(), stateOf(o)
	change()
	if stateOf(o) == state {
		return
	}
	c.count(o, history.Effect{Update: true, Free: free})
	what := o.Kind + ".updated"
	switch {
	case o.Kind == subscriptionObject:
		what = "customer." + what
	case o.Kind == cardObject || (o.Kind == sourceObject && o.Fields.Has("customer")):
		what = "customer.source.updated"
	}
	if !slices.Contains(unannounced, what) {
		c.emitUpdate(what, o, before)
	}
}

func (res *resource) delete(c *call) (*store.Object, *provider.Refusal) {
	o, refused := c.find(res.object, c.id, "id")
	if refused != nil {
		return nil, refused
	}
	c.store.Delete(o)
	c.count(o, history.Effect{Update: true, Free: res.Free})
	if res.object == customerObject {
		for _, subscription := range c.subscriptionsOf(o.ID) {
			c.endSubscription(subscription)
		}
	}
	if what := res.object + ".deleted"; !slices.Contains(unannounced, what) {
		c.emit(what, o)
	}
	return deleted(res.object, o.ID), nil
}

// deleted is what Stripe shows of an object that is gone.
func deleted(object, id string) *store.Object {
	return &store.Object{Kind: object, ID: id, Fields: fields.Map{"id": id, "object": object, "deleted": true}}
}
