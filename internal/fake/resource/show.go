package resource

import (
	"cmp"
	"maps"
	"path"
	"time"

	"github.com/retrydrill/retrydrill/internal/contract/openapi"
	"github.com/retrydrill/retrydrill/internal/fake/provider"
	"github.com/retrydrill/retrydrill/internal/fake/store"
	"github.com/retrydrill/retrydrill/internal/fields"
)

// shows answers with an object, under a status that the route may replace.
func (res *resource) shows(s *store.Store, o *store.Object, status int) func(*provider.Request) provider.Reply {
	return func(r *provider.Request) provider.Reply {
		values := r.Parameters()
		maps.Copy(values, valuesOfObject(o))
		return res.reply(status, res.plain(s, r, o), res.withSurroundings(values, r, s.Now()))
	}
}

// plain is an object as a route without `respond` shows it: as it is, or in the shape that an OpenAPI file gives.
func (res *resource) plain(s *store.Store, r *provider.Request, o *store.Object) any {
	if res.Shape == nil {
		return o.Fields
	}
	shown := forShape(s, o)
	if o.ID == "" {
		shown.Fields = r.Parameters()
	}
	return res.Shape.Show(shown)
}

// plainList is a list as a route without `respond` shows it.
func (res *resource) plainList(s *store.Store, objects []*store.Object, values fields.Map) any {
	if res.Shape == nil {
		return fields.Map{"data": values["items"], "has_more": values["has_more"]}
	}
	var shown []openapi.Object
	for _, o := range objects {
		shown = append(shown, forShape(s, o))
	}
	return res.Shape.List(shown, s.Now())
}

func forShape(s *store.Store, o *store.Object) openapi.Object {
	return openapi.Object{ID: o.ID, Fields: o.Fields, Time: cmp.Or(o.Written, s.Now())}
}

// reply answers with the route's `respond`, or else with a plain body.
func (res *resource) reply(status int, plain any, values fields.Map) provider.Reply {
	if res.Respond != nil {
		plain = res.Respond.Fill(values)
	}
	return provider.ReplyWith(cmp.Or(res.Status, status), plain, res.Headers.Fill(values))
}

// items shows the objects of a list or a batch. It is never nil, so that an empty list is not null in JSON.
func (res *resource) items(s *store.Store, r *provider.Request, objects []*store.Object) []any {
	items := store.FieldsOf(objects)
	if res.Item != nil {
		for i, o := range objects {
			items[i] = res.Item.Fill(res.withSurroundings(valuesOfObject(o), r, s.Now()))
		}
	}
	return items
}

// valuesOfObject gives what a template can name: the object's fields, and all of them as ${object}.
func valuesOfObject(o *store.Object) fields.Map {
	values := fields.Map{"object": o.Fields}
	maps.Copy(values, o.Fields)
	return values
}

// withSurroundings adds what every template can name, unless a field has that name.
func (res *resource) withSurroundings(values fields.Map, r *provider.Request, now time.Time) fields.Map {
	now = now.UTC()
	for name, value := range (fields.Map{
		"now.unix": now.Unix(), "now.rfc3339": now.Format(time.RFC3339), "now.rfc2822": now.Format(time.RFC1123Z),
		"request.origin": r.Origin, "request.path": r.Path, "route.kind": res.Object, "route.collection": path.Base(res.Name),
	}) {
		if !values.Has(name) {
			values[name] = value
		}
	}
	return values
}
