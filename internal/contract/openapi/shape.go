package openapi

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/getkin/kin-openapi/openapi3"

	"github.com/retrydrill/retrydrill/internal/fields"
)

// Shape shows objects as the schema of a response says. It is immutable.
type Shape struct {
	schema *openapi3.SchemaRef
	// kind is that of the objects, and idParameter what their paths call their id. Either may be empty.
	kind, idParameter string
}

// Object is what a response tells of.
type Object struct {
	// ID is empty for a fixed answer.
	ID     string
	Fields fields.Map
	Time   time.Time
}

// ID is how the schema describes an object's id.
type ID struct {
	Number, UUID bool
	// MaxLength is 0 if there is no limit.
	MaxLength int
}

// ID is the zero ID if the schema shows none.
func (s *Shape) ID() ID {
	schema := merge(s.schema, firstOf)
	if envelope := s.envelopeIn(schema); envelope != "" {
		schema = merge(schema.Properties[envelope], firstOf)
	}
	id := merge(schema.Properties[s.idIn(schema)], firstOf)
	return ID{
		Number: id.typeName() == openapi3.TypeInteger || id.typeName() == openapi3.TypeNumber, UUID: id.Format == "uuid",
		MaxLength: int(min(*cmp.Or(id.MaxLength, new(uint64)), longestText)),
	}
}

// Show returns the JSON value of a response with one object. It keeps the fields that fit the schema, and makes up the rest.
func (s *Shape) Show(o Object) any { return s.show(s.schema, o) }

func (s *Shape) show(ref *openapi3.SchemaRef, o Object) any {
	schema, known := merge(ref, firstOf), fields.Map{}
	if schema.typeName() == "" && len(schema.Enum) == 0 {
		return o.Fields.Clone()
	}
	maps.Copy(known, o.Fields)
	envelope, holder, held := s.envelopeIn(schema), schema, known
	if envelope != "" {
		// The request may have had the envelope too.
		holder, held = merge(schema.Properties[envelope], firstOf), maps.Clone(known)
		maps.Copy(held, known.Child(envelope))
		known[envelope] = held
	}
	if name := s.idIn(holder); name != "" && o.ID != "" {
		held[name] = identifier(o.ID)
	}
	return (&filler{object: o}).value(ref, "", known)
}

// List returns the JSON value of a response with all of some objects.
func (s *Shape) List(objects []Object, now time.Time) any {
	schema := merge(s.schema, firstOf)
	name := s.arrayIn(schema)
	array := schema
	if name != "" {
		array = merge(schema.Properties[name], firstOf)
	}
	items := []any{}
	for _, o := range objects {
		items = append(items, s.show(array.Items, o))
	}
	if name == "" {
		return items
	}
	known := fields.Map{}
	for property := range schema.Properties {
		if slices.Contains([]string{"count", "total", "total_count", "total_items", "total_results"}, snakeCase(property)) {
			known[property] = len(items)
		}
	}
	page, _ := fields.AsMap((&filler{object: Object{Time: now}}).value(s.schema, "", known))
	whole := fields.Map{}
	maps.Copy(whole, page)
	whole[name] = items
	return whole
}

func (s *Shape) lists() bool {
	schema := merge(s.schema, firstOf)
	return schema.typeName() == openapi3.TypeArray || s.arrayIn(schema) != ""
}

// idIn names the property that holds an object's id. It is empty if there is none.
func (s *Shape) idIn(schema *merged) string {
	return propertyNamed(schema, (*merged).isScalar, "id", s.kind+"_id", snakeCase(s.idParameter), "uuid", "sid")
}

// envelopeIn names the property that holds the object. It is empty if the response is the object.
func (s *Shape) envelopeIn(schema *merged) string {
	if s.idIn(schema) != "" {
		return ""
	}
	return propertyNamed(schema, func(p *merged) bool { return p.typeName() == openapi3.TypeObject }, s.kind, "data", "result", "item")
}

// arrayIn names the property that holds the objects of a list. It is empty if there is none.
func (s *Shape) arrayIn(schema *merged) string {
	var named, others []string
	for _, name := range slices.Sorted(maps.Keys(schema.Properties)) {
		if word := snakeCase(name); singular(word) == s.kind {
			named = append(named, word)
		} else if !absent.MatchString(word) && !strings.HasSuffix(word, "links") {
			others = append(others, word)
		}
	}
	if schema.typeName() != openapi3.TypeObject {
		return ""
	}
	isArray := func(p *merged) bool { return p.typeName() == openapi3.TypeArray }
	return propertyNamed(schema, isArray, slices.Concat(named, []string{"data", "items", "results"}, others)...)
}

// propertyNamed returns the property that passes a test and has the first of some names in snake case.
func propertyNamed(schema *merged, passes func(*merged) bool, words ...string) string {
	names := map[string]string{}
	for _, name := range slices.Sorted(maps.Keys(schema.Properties)) {
		names[snakeCase(name)] = name
	}
	for _, word := range words {
		if name := names[word]; name != "" && passes(merge(schema.Properties[name], firstOf)) {
			return name
		}
	}
	return ""
}
