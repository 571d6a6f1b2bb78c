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

// IETF is plain JSON over HTTP with RFC 9457 errors. The IETF draft and users' own APIs speak it.
var IETF = &provider.Dialect{
	Name:       "ietf",
	YAML:       ietfYAML,
	Decode:     provider.DecodeAny,
	QuotedKeys: true,
	Refuse: func(_ *provider.Request, f provider.Refusal) provider.Reply {
		return provider.Reply{Status: f.Status, ContentType: "application/problem+json", Body: fields.JSON(fields.Map{
			"type": "about:blank", "title": http.StatusText(f.Status), "status": f.Status, "detail": f.Message, "code": f.Reason,
		})}
	},
}

// resource is a route that a contract describes.
type resource struct {
	contract.Route
	// assumesObjects is set where the contract neither creates nor lists the objects that the route acts on.
	assumesObjects bool
}

// Serve makes a route of a description. Declared says whether the contract lists objects of its kind.
func Serve(described contract.Route, declared bool) provider.Route {
	res := &resource{Route: described, assumesObjects: !described.Creatable && !declared}
	r := provider.Route{Name: res.Name, Kind: res.Effect, Check: res.check}
	switch res.Verb {
	case contract.Create:
		r.Write = res.create
		if res.Each != "" {
			r.Check, r.Write = res.checkBatch, res.createEach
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
		r.Lists = res.Object != "" && !isID(res.lastParameter(), res.Object)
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
		if params.Text(name) == "" {
			return provider.Invalidf("The parameter %s is required.", name)
		}
	}
	return nil
}

func (res *resource) lastParameter() string {
	names := contract.ParameterNames(res.Name)
	if len(names) == 0 {
		return ""
	}
	return names[len(names)-1]
}

func (res *resource) create(s *store.Store, r *provider.Request) (provider.Change, *provider.Refusal) {
	id := s.NewID(res.Object+"_", 16)
	// A PUT names the object that it creates. Any other path that has an {id} names a parent.
	if named := r.PathParams[res.lastParameter()]; r.Method == http.MethodPut && strings.HasSuffix(res.Name, "}") {
		if s.Find(res.Object, named) != nil {
			return res.update(s, r)
		}
		id = named
	}
	o := res.add(s, r, id, r.Parameters())
	if res.Respond != nil {
		if shown, ok := fields.AsMap(res.Respond.Fill(templateValues(o))); ok {
			o.Shown = shown
		}
	}
	done := provider.Created(o, res.shows(o, http.StatusCreated))
	done.Effect.Parent = res.parent(s, r, o, r.Fields)
	done.Effect.Aliases = aliasesIn(o.Shown, id)
	return done, nil
}

func (res *resource) add(s *store.Store, r *provider.Request, id string, f fields.Map) *store.Object {
	// An id that the client sent stays what a look-up finds the object by, beside the destination's.
	sentID := cmp.Or(r.PathParams["id"], f.Text("id"))
	f["id"] = id
	o := s.Add(res.Object, id, f)
	o.Key, o.SentID = r.Key, sentID
	res.set(o)
	return o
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

func (res *resource) set(o *store.Object) {
	if res.Set != nil {
		set, _ := fields.AsMap(res.Set.Fill(templateValues(o)))
		o.Fields.Merge(set)
	}
}

// update is always an effect when it is a POST, which asks for something to be done, and otherwise only if it changes a field.
func (res *resource) update(s *store.Store, r *provider.Request) (provider.Change, *provider.Refusal) {
	o, refused := res.subject(s, r)
	if refused != nil {
		return provider.Change{}, refused
	}
	before, sent := fields.JSON(o.Fields), r.Fields.Clone()
	sent.Merge(fields.Nest(r.Query))
	sent.Remove(r.KeyField)
	delete(sent, "id")
	o.Fields.Merge(sent)
	res.set(o)
	answer := res.shows(o, http.StatusOK)
	if r.Method != http.MethodPost && !o.Assumed && fields.JSON(o.Fields) == before {
		return provider.Change{Answer: answer}, nil
	}
	o.Assumed = false
	return provider.Updated(o, answer), nil
}

func (res *resource) delete(s *store.Store, r *provider.Request) (provider.Change, *provider.Refusal) {
	o, refused := res.subject(s, r)
	if refused != nil {
		return provider.Change{}, refused
	}
	s.Delete(o)
	return provider.Updated(o, res.shows(o, http.StatusOK)), nil
}

func (res *resource) get(s *store.Store, r *provider.Request) (provider.Reply, *provider.Refusal) {
	if res.Object == "" {
		return res.shows(&store.Object{}, http.StatusOK)(r), nil
	}
	o, refused := res.addressed(s, r)
	if refused != nil {
		return provider.Reply{}, refused
	}
	return res.shows(o, http.StatusOK)(r), nil
}

func (res *resource) call(_ *store.Store, r *provider.Request) (provider.Reply, *provider.Refusal) {
	return res.shows(&store.Object{Fields: fields.Map{}}, http.StatusOK)(r), nil
}

func (res *resource) shows(o *store.Object, status int) func(*provider.Request) provider.Reply {
	return func(r *provider.Request) provider.Reply {
		if res.Respond == nil {
			return provider.JSONReply(cmp.Or(res.Status, status), o.Fields)
		}
		values := r.Parameters()
		maps.Copy(values, templateValues(o))
		return provider.JSONReply(cmp.Or(res.Status, status), res.Respond.Fill(values))
	}
}

// templateValues gives what a template can name: the object's fields, and all of them as ${object}.
func templateValues(o *store.Object) fields.Map {
	values := fields.Map{"object": o.Fields}
	maps.Copy(values, o.Fields)
	return values
}
