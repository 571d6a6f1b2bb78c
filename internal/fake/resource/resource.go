// Package resource serves the routes that a contract describes.
package resource

import (
	"cmp"
	_ "embed"
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/retrydrill/retrydrill/internal/contract"
	"github.com/retrydrill/retrydrill/internal/fake/provider"
	"github.com/retrydrill/retrydrill/internal/fake/store"
	"github.com/retrydrill/retrydrill/internal/fields"
)

//go:embed ietf.yaml
var ietfYAML string

// IETF is the destination of the IETF draft, which users' own APIs are like.
var IETF = func() *provider.Dialect {
	dialect := Plain("ietf", ietfYAML)
	dialect.QuotedKeys = true
	return dialect
}()

// Plain is JSON over HTTP with RFC 9457 errors. It has no routes, so a destination that speaks it is nothing but its contract.
func Plain(name, file string) *provider.Dialect {
	return &provider.Dialect{Name: name, YAML: file, Decode: provider.DecodeAny, Refuse: refuse}
}

func refuse(_ *provider.Request, f provider.Refusal) provider.Reply {
	return provider.Reply{Status: f.Status, ContentType: "application/problem+json", Body: fields.JSON(fields.Map{
		"type": "about:blank", "title": http.StatusText(f.Status), "status": f.Status, "detail": f.Message, "code": f.Reason,
	})}
}

// resource is a route that a contract describes.
type resource struct {
	contract.Route
	// assumesObjects is set where the contract neither creates nor lists the objects that the route acts on.
	assumesObjects bool
}

// Serve makes a route of one that a contract describes.
func Serve(c *contract.Contract, described contract.Route) provider.Route {
	described.IDs = cmp.Or(described.IDs, c.IDs)
	res := &resource{Route: described, assumesObjects: !described.Creatable && !c.Declares(described.Object)}
	r := provider.Route{Name: res.Name, Kind: res.Effect, Check: res.check}
	switch res.Verb {
	case contract.Create:
		r.Write = res.create
		if res.Each != "" {
			r.Check, r.Write = res.checkBatch, res.createEach
		}
		if res.FailsInPart() {
			r.Entries = res.countElements
		}
	case contract.Call:
		r.Read = res.call
	case contract.Update:
		r.Write = res.update
	case contract.Delete:
		r.Write = res.delete
	case contract.Get:
		r.Read = res.get
		// A route such as /bookings/by-reference/{reference} finds an object without its id.
		r.Lists = res.Object != "" && res.By == "" && !isID(res.lastParameter(), res.Object)
	case contract.List:
		r.Read, r.Lists, r.LargestPage = res.list, true, res.PageSize
	}
	return r
}

// isID reports whether a path parameter's name may stand for an object's own id: id, uuid, booking, bookingId.
func isID(name, kind string) bool {
	return strings.HasSuffix(strings.ToLower(name), "id") || strings.EqualFold(name, kind)
}

func (res *resource) check(r *provider.Request) *provider.Refusal {
	params := r.Parameters()
	for _, name := range res.Required {
		if lacks(params, name) {
			return provider.Invalidf("The parameter %s is required.", inWords(name))
		}
	}
	return nil
}

// lacks reports whether none of a requirement's alternatives has been sent.
func lacks(params fields.Map, required string) bool {
	return !slices.ContainsFunc(strings.Split(required, "|"), func(name string) bool { return params.Text(name) != "" })
}

func inWords(required string) string { return strings.ReplaceAll(required, "|", " or ") }

func (res *resource) lastParameter() string {
	names := contract.ParameterNames(res.Name)
	if len(names) == 0 {
		return ""
	}
	return names[len(names)-1]
}

func (res *resource) create(s *store.Store, r *provider.Request) (provider.Change, *provider.Refusal) {
	id := res.newID(s, res.Object+"_", r.Key)
	// A PUT names the object that it creates. Any other path that has an {id} names a parent.
	if named := r.PathParams[res.lastParameter()]; r.Method == http.MethodPut && strings.HasSuffix(res.Name, "}") {
		if s.Find(res.Object, named) != nil {
			return res.update(s, r)
		}
		id = named
	}
	o := res.add(s, r, id, r.Parameters())
	if res.Respond != nil {
		if shown, ok := fields.AsMap(res.Respond.Fill(res.withSurroundings(valuesOfObject(o), r, s.Now()))); ok {
			o.Shown = shown
		}
	} else if res.Shape != nil {
		o.Shown, _ = fields.AsMap(res.plain(s, r, o))
	}
	done := provider.Created(o, res.shows(s, o, http.StatusCreated))
	done.Effect.Parent = res.parent(s, r, o, r.Fields)
	done.Effect.Aliases = aliasesIn(o.Shown, o.ID)
	return done, nil
}

func (res *resource) add(s *store.Store, r *provider.Request, id any, f fields.Map) *store.Object {
	// An id that the client sent stays what a look-up finds the object by, beside the destination's.
	sentID := cmp.Or(r.PathParams["id"], f.Text("id"))
	f["id"] = id
	res.convert(f)
	o := s.Add(res.Object, fields.Text(id), f)
	o.Key, o.SentID, o.Shared, o.Written = r.Key, sentID, res.Shared, s.Now()
	res.set(o, r)
	return o
}

func (res *resource) convert(sent fields.Map) {
	for name, conversion := range res.Convert {
		if sent.Has(name) {
			sent.PutDotted(name, conversion.Apply(sent.At(name)))
		}
	}
}

// aliasesIn finds the values that a template made from the id, such as "BK-${id}".
func aliasesIn(shown fields.Map, id string) []string {
	flat, _ := shown.Flatten()
	return slices.DeleteFunc(slices.Sorted(maps.Values(flat)), func(value string) bool {
		return value == id || !strings.Contains(value, id)
	})
}

// parent is the object that a new one refers to, as a refund does to its order: by its path or else by a field.
func (res *resource) parent(s *store.Store, r *provider.Request, o *store.Object, sent fields.Map) string {
	values := []string{r.PathParams[res.lastParameter()]}
	for _, name := range slices.Sorted(maps.Keys(sent)) {
		values = append(values, fields.Text(sent[name]))
	}
	for _, value := range values {
		if s.HasOther(o, value) {
			return value
		}
	}
	return ""
}

func (res *resource) set(o *store.Object, r *provider.Request) {
	if res.Set != nil {
		set, _ := fields.AsMap(res.Set.Fill(res.withSurroundings(valuesOfObject(o), r, o.Written)))
		o.Fields.Merge(set)
	}
}

// update is always an effect when it is a POST, which asks for something to be done, and otherwise only if it changes a field.
func (res *resource) update(s *store.Store, r *provider.Request) (provider.Change, *provider.Refusal) {
	o, refused := res.subject(s, r)
	if o == nil {
		return res.nothing(s), refused
	}
	before, sent := fields.JSON(o.Fields), r.Fields.Clone()
	sent.Merge(fields.Nest(r.Query))
	sent.Remove(r.KeyField)
	delete(sent, "id")
	res.convert(sent)
	o.Fields.Merge(sent)
	// This is tried at the time of the last write, or a field that holds the time would always change.
	tried := &store.Object{Fields: o.Fields.Clone(), Written: o.Written}
	res.set(tried, r)
	answer := res.shows(s, o, http.StatusOK)
	if (r.Method != http.MethodPost || res.Idempotent) && !o.Assumed && fields.JSON(tried.Fields) == before {
		o.Fields = tried.Fields
		return provider.Change{Answer: answer}, nil
	}
	o.Assumed, o.Written = false, s.Now()
	res.set(o, r)
	return provider.Updated(o, answer), nil
}

func (res *resource) delete(s *store.Store, r *provider.Request) (provider.Change, *provider.Refusal) {
	o, refused := res.subject(s, r)
	if o == nil {
		return res.nothing(s), refused
	}
	s.Delete(o)
	return provider.Updated(o, res.shows(s, o, http.StatusOK)), nil
}

// nothing is the change of a write that finds no object to act on.
func (res *resource) nothing(s *store.Store) provider.Change {
	return provider.Change{Answer: res.shows(s, &store.Object{Fields: fields.Map{}}, http.StatusOK)}
}

func (res *resource) get(s *store.Store, r *provider.Request) (provider.Reply, *provider.Refusal) {
	if res.Object == "" {
		return res.shows(s, &store.Object{Fields: fields.Map{}}, http.StatusOK)(r), nil
	}
	o, refused := res.addressed(s, r)
	if refused != nil {
		return provider.Reply{}, refused
	}
	return res.shows(s, o, http.StatusOK)(r), nil
}

func (res *resource) call(s *store.Store, r *provider.Request) (provider.Reply, *provider.Refusal) {
	return res.shows(s, &store.Object{Fields: fields.Map{}}, http.StatusOK)(r), nil
}
