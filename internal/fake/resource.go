package fake

import (
	"cmp"
	"maps"
	"net/http"
	"slices"
	"strings"
	"time"
)

// resourceDialect is plain JSON over HTTP with RFC 9457 errors. The IETF draft and users' own APIs speak it.
var resourceDialect = &dialect{
	decode: decodeJSONOrForm,
	refuse: func(_ *request, f refusal) reply {
		return reply{status: f.status, contentType: "application/problem+json", body: jsonText(fields{
			"type": "about:blank", "title": http.StatusText(f.status), "status": f.status, "detail": f.message, "code": f.reason,
		})}
	},
}

// resource is a route that a contract describes.
type resource struct {
	routeSpec
	verb verb
	name string
	lag  time.Duration
}

func (res *resource) route() route {
	r := route{name: res.name, kind: res.Effect, object: res.Object, ownLag: res.lag, check: res.check}
	switch res.verb {
	case createVerb:
		r.write = res.create
	case updateVerb:
		r.write = res.update
	case deleteVerb:
		r.write = res.delete
	case getVerb:
		r.read = res.get
		// A route such as /bookings/by-reference/{reference} finds an object without its id.
		r.lists = !strings.HasSuffix(strings.ToLower(res.lastParameter()), "id")
	case listVerb:
		r.read, r.lists, r.lags, r.largestPage = res.list, true, !given(res.Lag), res.PageSize
	}
	return r
}

func (res *resource) check(r *request) *refusal {
	params := r.parameters()
	for _, name := range res.Required {
		if params.text(name) == "" {
			return invalidf("The parameter %s is required.", name)
		}
	}
	return nil
}

func (res *resource) lastParameter() string {
	names := (&route{name: res.name}).parameterNames()
	if len(names) == 0 {
		return ""
	}
	return names[len(names)-1]
}

func (res *resource) create(s *store, r *request) (change, *refusal) {
	f := r.parameters()
	id := s.mint(res.Object+"_", 16)
	// A PUT names the object that it creates. Any other path that has an {id} names a parent.
	if named := r.pathParams["id"]; r.method == http.MethodPut && strings.HasSuffix(res.name, "/{id}") {
		if s.find(res.Object, named) != nil {
			return res.update(s, r)
		}
		id = named
	}
	// An id that the client sent stays what a look-up finds the object by, beside the destination's.
	sentID := f.text("id")
	f["id"] = id
	o := s.add(res.Object, id, f)
	o.key, o.sentID = r.key, sentID
	res.set(o)
	// What the answer says of the object is what a later look-up says, too.
	if res.Respond != nil {
		if shown, ok := asFields(res.Respond.fill(o.values())); ok {
			o.shown = shown
		}
	}
	done := created(o, res.shows(o, http.StatusCreated))
	done.effect.Parent = res.parent(s, r, o)
	done.effect.Aliases = aliasesIn(o.shown, id)
	return done, nil
}

// aliasesIn finds the values that a template made from the id, such as "BK-${id}".
func aliasesIn(shown fields, id string) []string {
	flat, _ := shown.flatten()
	return slices.DeleteFunc(slices.Sorted(maps.Values(flat)), func(value string) bool {
		return value == id || !strings.Contains(value, id)
	})
}

// parent is the object that a new one refers to, as a refund does to its order: by its path or else by a field.
func (res *resource) parent(s *store, r *request, o *object) string {
	names := append([]string{r.pathParams[res.lastParameter()]}, slices.Sorted(maps.Keys(r.fields))...)
	for i, name := range names {
		if i > 0 {
			name = r.fields.text(name)
		}
		if at := slices.IndexFunc(s.objects, func(other *object) bool { return other != o && other.id == name }); at >= 0 {
			return name
		}
	}
	return ""
}

func (res *resource) set(o *object) {
	if res.Set != nil {
		set, _ := asFields(res.Set.fill(o.values()))
		o.fields.merge(set)
	}
}

// update is always an effect when it is a POST, which asks for something to be done, and otherwise only if it changes a field.
func (res *resource) update(s *store, r *request) (change, *refusal) {
	o, refused := res.addressed(s, r)
	if refused != nil {
		return change{}, refused
	}
	before, sent := jsonText(o.fields), r.fields.clone()
	sent.merge(nest(r.query))
	sent.remove(r.keyField)
	delete(sent, "id")
	o.fields.merge(sent)
	res.set(o)
	answer := res.shows(o, http.StatusOK)
	if r.method != http.MethodPost && jsonText(o.fields) == before {
		return change{answer: answer}, nil
	}
	return updated(o, answer), nil
}

func (res *resource) delete(s *store, r *request) (change, *refusal) {
	o, refused := res.addressed(s, r)
	if refused != nil {
		return change{}, refused
	}
	s.delete(o)
	return updated(o, res.shows(o, http.StatusOK)), nil
}

func (res *resource) get(s *store, r *request) (reply, *refusal) {
	o, refused := res.addressed(s, r)
	if refused != nil {
		return reply{}, refused
	}
	return res.shows(o, http.StatusOK)(r), nil
}

func (res *resource) shows(o *object, status int) func(*request) reply {
	return func(r *request) reply {
		if res.Respond == nil {
			return jsonReply(cmp.Or(res.Status, status), o.fields)
		}
		values := r.parameters()
		maps.Copy(values, o.values())
		return jsonReply(cmp.Or(res.Status, status), res.Respond.fill(values))
	}
}

// values are what a template can name: the object's fields, and all of them as ${object}.
func (o *object) values() fields {
	values := fields{"object": o.fields}
	maps.Copy(values, o.fields)
	return values
}

// addressed finds the object that a request names: by the path's last parameter, which is its id or
// the field of that name, or, where the path has none, by the request's other parameters.
func (res *resource) addressed(s *store, r *request) (*object, *refusal) {
	name := res.lastParameter()
	value := r.pathParams[name]
	found := s.where(res.Object, func(o *object) bool {
		if name != "" {
			return o.id == value || o.holds(name, value)
		}
		params := r.parameters()
		return o.holds("id", cmp.Or(params.text("id"), params.text(res.Object+"_id")))
	})
	if name == "" && res.verb == getVerb && len(found) == 0 {
		found = res.filtered(s, r)
	}
	if len(found) == 0 {
		return nil, refusef(notFound, http.StatusNotFound,
			"There is no %s %s. If it should exist before the trial, put it under `objects` in the contract.", res.Object, cmp.Or(value, "like that"))
	}
	return found[0], nil
}
