package resource

import (
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/retrydrill/retrydrill/internal/fake/provider"
	"github.com/retrydrill/retrydrill/internal/fake/store"
	"github.com/retrydrill/retrydrill/internal/fields"
)

const (
	maxElements = 1000
	// Every element gets a copy of the parameters outside the array. These bound the copies together.
	maxSharedBytes, maxSharedValues = 16 << 20, 100_000
)

// arrayPath names the parameter that holds a batch's elements.
func (res *resource) arrayPath() string {
	if res.Each == "." {
		return provider.WholeBody
	}
	return res.Each
}

// elements reads a batch. An element that is not an object becomes one field, with the array's name.
func (res *resource) elements(r *provider.Request) ([]fields.Map, *provider.Refusal) {
	params, path := r.Parameters(), res.arrayPath()
	items := params.Items(path)
	_, isText := params.At(path).(string)
	switch {
	case params.IsList(path):
	case isText && r.IsForm && res.Each != ".":
		items = []any{params.At(path)}
	case res.Each == ".":
		return nil, provider.Invalidf("The request body must be a JSON array, as the route's `each` says.")
	default:
		return nil, provider.Invalidf("The parameter %s must be an array, as the route's `each` says.", path)
	}
	if len(items) > maxElements {
		return nil, provider.Invalidf("retrydrill takes a batch of up to %d elements, not %d.", maxElements, len(items))
	}
	elements := make([]fields.Map, len(items))
	for i, item := range items {
		element, isObject := fields.AsMap(item)
		if !isObject {
			element = fields.Map{path[strings.LastIndex(path, ".")+1:]: item}
		}
		elements[i] = element
	}
	return elements, nil
}

// shared returns the parameters outside the array.
func (res *resource) shared(params fields.Map) fields.Map {
	outside := params.Clone()
	outside.Remove(res.arrayPath())
	return outside
}

// checkBatch takes a required parameter from the request, or else from every element.
func (res *resource) checkBatch(r *provider.Request) *provider.Refusal {
	elements, refused := res.elements(r)
	if refused != nil {
		return refused
	}
	params := r.Parameters()
	for _, name := range res.Required {
		lacking := slices.IndexFunc(elements, func(element fields.Map) bool { return lacks(element, name) })
		if lacking >= 0 && lacks(params, name) {
			return provider.Invalidf("The parameter %s is required, and element %d lacks it.", inWords(name), lacking)
		}
	}
	shared := res.shared(params)
	values, _ := shared.Flatten()
	if len(elements)*len(fields.JSON(shared)) > maxSharedBytes || len(elements)*len(values) > maxSharedValues {
		return provider.Invalidf("The parameters outside the array are too large to copy to %d elements. Send smaller batches.", len(elements))
	}
	return nil
}

// createEach makes an object of each element. The batch's own id is a receipt for all of them.
func (res *resource) createEach(s *store.Store, r *provider.Request) (provider.Change, *provider.Refusal) {
	elements, refused := res.elements(r)
	if refused != nil {
		return provider.Change{}, refused
	}
	shared, sharedContent := res.shared(r.Parameters()), res.shared(r.Content)
	var done provider.Change
	var objects []*store.Object
	for i, element := range elements {
		if i+1 == r.RefusedEntry {
			continue
		}
		sent := shared.Overlaid(element)
		o := res.add(s, r, res.newID(s, res.Object+"_", ""), sent.Clone())
		part := provider.Created(o, nil)
		part.Effect.Parent = res.parent(s, r, o, sent)
		part.Effect.Params, _ = sharedContent.Overlaid(element).Flatten()
		done.Elements, objects = append(done.Elements, part), append(objects, o)
	}
	id := res.newID(s, "batch_", r.Key)
	refusals, at := []any{}, max(r.RefusedEntry-1, 0)
	if r.RefusedEntry > 0 {
		refusals = append(refusals, res.refusalOf(elements[at], at))
	}
	done.Answer = func(r *provider.Request) provider.Reply {
		values, items := r.Parameters(), res.items(s, r, objects)
		maps.Copy(values, fields.Map{
			"id": id, "items": items, "count": int64(len(items)),
			"errors": refusals, "has_errors": len(refusals) > 0, "results": slices.Insert(slices.Clone(items), at, refusals...),
		})
		return res.reply(http.StatusCreated, fields.Map{"id": id, "data": items, "errors": refusals}, res.withSurroundings(values, r, s.Now()))
	}
	shown, _ := fields.AsMap(fields.Parse(done.Answer(r).Body))
	aliases := append([]string{fields.Text(id)}, aliasesIn(shown, fields.Text(id))...)
	for i := range done.Elements {
		done.Elements[i].Effect.Aliases = slices.Clone(aliases)
	}
	return done, nil
}

// refusalOf shows an element that is refused inside a success.
func (res *resource) refusalOf(element fields.Map, index int) any {
	told := fields.Map{"index": int64(index), "message": provider.EntryRefused}
	if res.Refused == nil {
		return told
	}
	return res.Refused.Fill(element.Overlaid(told))
}

func (res *resource) countElements(r *provider.Request) int {
	elements, _ := res.elements(r) // a request without any is refused by the check
	return len(elements)
}
