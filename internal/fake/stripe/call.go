package stripe

import (
	"cmp"
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/retrydrill/retrydrill/internal/fake/provider"
	"github.com/retrydrill/retrydrill/internal/fake/store"
	"github.com/retrydrill/retrydrill/internal/fields"
	"github.com/retrydrill/retrydrill/internal/history"
)

// call is one request, or one act of the payer, at work on an account's objects. It gathers the effects and events.
type call struct {
	store *store.Store
	sent  fields.Map
	// id and customer are the path's.
	id, customer string
	// account is the connected account, or empty for the platform's own.
	account, version string
	// request and key are empty for the payer.
	request, key string
	// payer is the contract's. Writes is unset where the store must stay as it is.
	payer, writes bool

	effects []provider.Change
	events  []provider.Event
}

// What the fake keeps in an object's Hidden.
const (
	hiddenSent    = "sent"        // the parameters of its creation and its updates
	hiddenVersion = "api_version" // that of the request that made it
	// hiddenDeclared is set on an object from a contract's `objects`. Every account has it.
	hiddenDeclared = "declared"
	// hiddenCounted is set on an intent or a subscription once it has been an effect that counts.
	hiddenCounted = "counted"
	hiddenPayable = "payable"  // the payer pays it when it is shown
	hiddenLines   = "lines"    // a session's line items
	hiddenNoList  = "unlisted" // only its id finds it
	// hiddenTestName is the test value that a saved card was made from. hiddenSetUp is set once a setup intent has saved it.
	hiddenTestName, hiddenSetUp = "test name", "set up"
)

func newCall(s *store.Store, r *provider.Request) *call {
	return &call{
		store: s, sent: r.Fields, id: r.PathParams["id"], customer: r.PathParams["customer"], account: r.Header.Get("Stripe-Account"),
		version: cmp.Or(r.Header.Get("Stripe-Version"), apiVersion), request: requestID(r.ID), key: r.Key, payer: r.Payer,
	}
}

// action does a write's work, and returns the object to answer with.
type action func(*call) (*store.Object, *provider.Refusal)

func (do action) write(s *store.Store, r *provider.Request) (provider.Change, *provider.Refusal) {
	c := newCall(s, r)
	c.sent, c.writes = r.Parameters(), true
	if c.id != "" {
		delete(c.sent, "id")
	}
	o, refused := do(c)
	if refused != nil {
		return provider.Change{}, refused
	}
	c.assumeCustomerOf(o)
	done := c.change()
	done.Answer = func(r *provider.Request) provider.Reply { return newCall(s, r).show(o.Fields) }
	return done, nil
}

// change gives all the events to the first effect, so that they keep their order.
func (c *call) change() provider.Change {
	if len(c.effects) > 0 {
		c.effects[0].Events, c.effects[0].Silent = c.events, len(c.events) == 0
	}
	if len(c.effects) == 1 {
		return c.effects[0]
	}
	return provider.Change{Elements: c.effects}
}

// count enters an effect on an object. It has the route's kind unless it names one.
func (c *call) count(o *store.Object, e history.Effect) {
	e.ID = o.ID
	if e.Update {
		e.Parent = cmp.Or(e.Parent, o.ID)
	}
	c.effects = append(c.effects, provider.Change{Effect: e, Object: o, Silent: true})
}

func (c *call) now() int64 { return c.store.Now().Unix() }

func (c *call) show(f fields.Map) provider.Reply {
	return reply(c.expanded(f))
}

// reply puts each object's id first, as Stripe does.
func reply(body fields.Map) provider.Reply {
	return provider.Reply{Status: http.StatusOK, ContentType: "application/json", Body: fields.JSONWithIDFirst(body)}
}

func (c *call) sees(o *store.Object) bool {
	return o.Owner == c.account || o.Hidden.Flag(hiddenDeclared)
}

// where returns the account's objects of a kind that match, oldest first.
func (c *call) where(object string, matches func(*store.Object) bool) []*store.Object {
	return c.store.Where(object, func(o *store.Object) bool { return c.sees(o) && matches(o) })
}

// whereField returns those that have a value in a field, newest first.
func (c *call) whereField(object, field, value string) []*store.Object {
	found := c.where(object, func(o *store.Object) bool { return o.Fields.Text(field) == value })
	slices.Reverse(found)
	return found
}

// get returns nil if the account has no such object.
func (c *call) get(object, id string) *store.Object {
	found := c.where(object, func(o *store.Object) bool { return o.ID == id })
	if len(found) == 0 {
		return nil
	}
	if found[0].Hidden == nil && c.writes { // a contract's own route made it
		found[0].Hidden = fields.Map{}
	}
	return found[0]
}

// find is get for an id that a parameter gives. It assumes an object that was set up at Stripe before the trial.
func (c *call) find(object, id, param string) (*store.Object, *provider.Refusal) {
	if o := c.get(object, id); o != nil {
		if c.customer != "" && id == c.id && o.Fields.Text("customer") != c.customer {
			return nil, provider.Refusef(provider.NotFound, http.StatusNotFound, "The customer %s has no %s '%s'.", c.customer, object, id).
				Coded("resource_missing", param)
		}
		return o, nil
	}
	status := http.StatusBadRequest
	if param == "id" {
		status = http.StatusNotFound
	}
	// A look-up by an id of the target's own choosing may be the first half of get-or-create.
	if c.mayAssume(object, id) && (param != "id" || strings.HasPrefix(id, resources[object].Prefix)) {
		return c.assume(object, id), nil
	}
	advice := "If it should exist before the trial, put it under `objects` in a contract like stripe-v1."
	switch {
	case c.store.Find(object, id) != nil:
		advice = "It belongs to another account: see the Stripe-Account header."
	case param == "id" && !strings.HasPrefix(id, resources[object].Prefix):
		advice += " If that word is part of a route, retrydrill's fake lacks the route."
	}
	return nil, provider.Refusef(provider.NotFound, status, "No such %s: '%s'. %s", object, id, advice).Coded("resource_missing", param)
}

// findInside finds the path's object among those that objects of another kind hold.
func (c *call) findInside(owner, object string, members func(*store.Object) []fields.Map) (*store.Object, *provider.Refusal) {
	held, _ := insideAll(owner, members)(c, object)
	if at := slices.IndexFunc(held, func(o *store.Object) bool { return o.ID == c.id }); at >= 0 {
		return held[at], nil
	}
	return nil, provider.Refusef(provider.NotFound, http.StatusNotFound, "No such %s: '%s'.", object, c.id).Coded("resource_missing", "id")
}

// findIn finds the path's object, if its status allows a step.
func (c *call) findIn(object, step string, statuses ...string) (*store.Object, *provider.Refusal) {
	o, refused := c.find(object, c.id, "id")
	if refused != nil || slices.Contains(statuses, o.Fields.Text("status")) {
		return o, refused
	}
	return nil, wrongState(o, step)
}

// emit records an event with the object as it is now.
func (c *call) emit(what string, o *store.Object) {
	c.emitData(what, fields.Map{"object": o.Fields.Clone()})
}

// emitUpdate also tells the earlier values of the fields that have changed.
func (c *call) emitUpdate(what string, o *store.Object, before fields.Map) {
	maps.DeleteFunc(before, func(name string, value any) bool { return fields.JSON(value) == fields.JSON(o.Fields[name]) })
	c.emitData(what, fields.Map{"object": o.Fields.Clone(), "previous_attributes": before})
}

func (c *call) emitData(what string, data fields.Map) {
	id := c.store.NewID("evt_", 24)
	body := fields.Map{
		"id": id, "object": eventObject, "api_version": c.version, "created": c.now(), "livemode": false,
		"pending_webhooks": int64(1), "type": what, "data": data,
		"request": fields.Map{"id": fields.OrNull(c.request), "idempotency_key": fields.OrNull(c.key)},
	}
	if c.account != "" {
		body["account"] = c.account
	}
	c.store.Add(eventObject, id, body).Owner = c.account
	c.events = append(c.events, provider.Event{ID: id, Type: what, Body: body})
}
