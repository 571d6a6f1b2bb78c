package fake

import (
	"cmp"
	_ "embed"
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/retrydrill/retrydrill/internal/contract"
	"github.com/retrydrill/retrydrill/internal/fake/store"
	"github.com/retrydrill/retrydrill/internal/fields"
)

//go:embed contracts/ietf.yaml
var ietfYAML string

// resourceDialect is plain JSON over HTTP with RFC 9457 errors. The IETF draft and users' own APIs speak it.
var resourceDialect = &dialect{
	name:       "ietf",
	yaml:       ietfYAML,
	decode:     decodeAny,
	quotedKeys: true,
	refuse: func(_ *request, f refusal) reply {
		return reply{status: f.status, contentType: "application/problem+json", body: fields.JSON(fields.Map{
			"type": "about:blank", "title": http.StatusText(f.status), "status": f.status, "detail": f.message, "code": f.reason,
		})}
	},
}

// resource is a route that a contract describes.
type resource struct {
	contract.Route
	// assumesObjects is set where the contract neither creates nor lists the objects that the route acts on.
	assumesObjects bool
}

// serve makes a route of a description. Declared says whether the contract lists objects of its kind.
func serve(described contract.Route, declared bool) providerRoute {
	res := &resource{Route: described, assumesObjects: !described.Creatable && !declared}
	r := providerRoute{name: res.Name, kind: res.Effect, check: res.check}
	switch res.Verb {
	case contract.Create:
		r.write = res.create
		if res.Each != "" {
			r.check, r.write = res.checkBatch, res.createEach
		}
	case contract.Call:
		r.read = res.call
	case contract.Update:
		r.write = res.update
	case contract.Delete:
		r.write = res.delete
	case contract.Get:
		r.read = res.get
		// A route such as /bookings/by-reference/{reference} finds an object without its id.
		r.lists = res.Object != "" && !isID(res.lastParameter(), res.Object)
	case contract.List:
		r.read, r.lists, r.largestPage = res.list, true, res.PageSize
	}
	return r
}

// isID reports whether a path parameter's name may stand for an object's own id: id, uuid, booking, bookingId.
func isID(name, kind string) bool {
	return strings.HasSuffix(strings.ToLower(name), "id") || strings.EqualFold(name, kind)
}

func (res *resource) check(r *request) *refusal {
	params := r.parameters()
	for _, name := range res.Required {
		if params.Text(name) == "" {
			return invalidf("The parameter %s is required.", name)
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

func (res *resource) create(s *store.Store, r *request) (change, *refusal) {
	id := s.Mint(res.Object+"_", 16)
	// A PUT names the object that it creates. Any other path that has an {id} names a parent.
	if named := r.pathParams[res.lastParameter()]; r.method == http.MethodPut && strings.HasSuffix(res.Name, "}") {
		if s.Find(res.Object, named) != nil {
			return res.update(s, r)
		}
		id = named
	}
	o := res.add(s, r, id, r.parameters())
	if res.Respond != nil {
		if shown, ok := fields.AsMap(res.Respond.Fill(templateValues(o))); ok {
			o.Shown = shown
		}
	}
	done := created(o, res.shows(o, http.StatusCreated))
	done.effect.Parent = res.parent(s, r, o, r.fields)
	done.effect.Aliases = aliasesIn(o.Shown, id)
	return done, nil
}

func (res *resource) add(s *store.Store, r *request, id string, f fields.Map) *store.Object {
	// An id that the client sent stays what a look-up finds the object by, beside the destination's.
	sentID := cmp.Or(r.pathParams["id"], f.Text("id"))
	f["id"] = id
	o := s.Add(res.Object, id, f)
	o.Key, o.SentID = r.key, sentID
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
func (res *resource) parent(s *store.Store, r *request, o *store.Object, sent fields.Map) string {
	values := []string{r.pathParams[res.lastParameter()]}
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
func (res *resource) update(s *store.Store, r *request) (change, *refusal) {
	o, refused := res.subject(s, r)
	if refused != nil {
		return change{}, refused
	}
	before, sent := fields.JSON(o.Fields), r.fields.Clone()
	sent.Merge(fields.Nest(r.query))
	sent.Remove(r.keyField)
	delete(sent, "id")
	o.Fields.Merge(sent)
	res.set(o)
	answer := res.shows(o, http.StatusOK)
	if r.method != http.MethodPost && !o.Assumed && fields.JSON(o.Fields) == before {
		return change{answer: answer}, nil
	}
	o.Assumed = false
	return updated(o, answer), nil
}

func (res *resource) delete(s *store.Store, r *request) (change, *refusal) {
	o, refused := res.subject(s, r)
	if refused != nil {
		return change{}, refused
	}
	s.Delete(o)
	return updated(o, res.shows(o, http.StatusOK)), nil
}

func (res *resource) get(s *store.Store, r *request) (reply, *refusal) {
	if res.Object == "" {
		return res.shows(&store.Object{}, http.StatusOK)(r), nil
	}
	o, refused := res.addressed(s, r)
	if refused != nil {
		return reply{}, refused
	}
	return res.shows(o, http.StatusOK)(r), nil
}

func (res *resource) call(_ *store.Store, r *request) (reply, *refusal) {
	return res.shows(&store.Object{Fields: fields.Map{}}, http.StatusOK)(r), nil
}

func (res *resource) shows(o *store.Object, status int) func(*request) reply {
	return func(r *request) reply {
		if res.Respond == nil {
			return jsonReply(cmp.Or(res.Status, status), o.Fields)
		}
		values := r.parameters()
		maps.Copy(values, templateValues(o))
		return jsonReply(cmp.Or(res.Status, status), res.Respond.Fill(values))
	}
}

// templateValues gives what a template can name: the object's fields, and all of them as ${object}.
func templateValues(o *store.Object) fields.Map {
	values := fields.Map{"object": o.Fields}
	maps.Copy(values, o.Fields)
	return values
}
