package openapi

import (
	"cmp"
	"maps"
	"regexp"
	"slices"

	"github.com/getkin/kin-openapi/openapi3"

	"github.com/retrydrill/retrydrill/internal/fields"
)

// Past the optional limits, a filler makes up only what the schema requires. At the others it stops.
const (
	optionalDepth, optionalValues = 4, 500
	maxDepth, maxValues           = 32, 10_000
)

// absent matches the names of fields that a plain success lacks. A client would take them for an error, or for a further page.
var absent = regexp.MustCompile(`(^|_)(errors?|failures?|failed|warnings?|declined?|refusal|cancell?ed|deleted|next|prev|previous|cursor|after|before|continuation)(_|$)`)

// filler makes one value that fits a schema.
type filler struct {
	object Object
	// open holds the schemas of the objects and arrays that it is inside.
	open   []*merged
	madeUp int
}

// value keeps what is known where that fits. Word is the field's name in snake case.
func (f *filler) value(ref *openapi3.SchemaRef, word string, known any) any {
	schema := merge(ref, suiting(known))
	if known == nil {
		f.madeUp++
		if schema.Nullable && (absent.MatchString(word) || f.repeats(schema) || f.isFull()) {
			return nil
		}
	}
	if schema.isScalar() {
		return f.scalar(schema, word, known)
	}
	if len(f.open) >= maxDepth || f.madeUp > maxValues {
		return nil
	}
	sparse := f.repeats(schema) || f.isFull() || absent.MatchString(word)
	f.open = append(f.open, schema)
	defer func() { f.open = f.open[:len(f.open)-1] }()
	if schema.typeName() == openapi3.TypeArray {
		return f.array(schema, word, known, sparse)
	}
	sent, _ := fields.AsMap(known)
	return f.properties(schema, sent, sparse)
}

func (f *filler) isFull() bool {
	return len(f.open) > optionalDepth || len(f.open) > 1 && f.madeUp > optionalValues
}

// repeats reports whether a schema is inside itself. Two that only share a base are not.
func (f *filler) repeats(schema *merged) bool {
	own := slices.IndexFunc(schema.parts, func(s *openapi3.Schema) bool { return len(s.Properties) > 0 || s.Items != nil || len(s.AllOf) > 1 })
	return own >= 0 && slices.ContainsFunc(f.open, func(outer *merged) bool { return slices.Contains(outer.parts, schema.parts[own]) })
}

// properties makes up no optional field of a sparse object.
func (f *filler) properties(schema *merged, known fields.Map, sparse bool) fields.Map {
	filled := fields.Map{}
	if extra := schema.AdditionalProperties; extra.Schema != nil || *cmp.Or(extra.Has, new(len(schema.Properties) == 0)) {
		for _, name := range slices.Sorted(maps.Keys(known)) {
			if schema.Properties[name] == nil {
				filled[name] = f.value(extra.Schema, snakeCase(name), known[name])
			}
		}
	}
	names := slices.AppendSeq(slices.Clone(schema.Required), maps.Keys(schema.Properties))
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		property, word := merge(schema.Properties[name], firstOf), snakeCase(name)
		wanted := known[name] != nil || slices.Contains(schema.Required, name) || !sparse && !absent.MatchString(word) && !f.repeats(property)
		if wanted && !property.WriteOnly {
			filled[name] = f.value(schema.Properties[name], word, known[name])
		}
	}
	return filled
}

// array makes up one element where nothing is known, so that a client can read the first.
func (f *filler) array(schema *merged, word string, known any, sparse bool) []any {
	sent, isKnown := known.([]any)
	if holder := (fields.Map{"list": known}); !isKnown && holder.IsList("list") {
		sent, isKnown = holder.Items("list"), true // a form numbers its elements
	}
	count := max(uint64(len(sent)), schema.MinItems)
	if !isKnown && !sparse && !f.repeats(merge(schema.Items, firstOf)) {
		count = max(count, 1)
	}
	count = min(count, *cmp.Or(schema.MaxItems, &count))
	items := []any{}
	for i := 0; uint64(i) < count && (i < len(sent) || f.madeUp <= maxValues); i++ {
		var item any
		if i < len(sent) {
			item = sent[i]
		}
		items = append(items, f.value(schema.Items, word, item))
	}
	return items
}

// suiting picks the first alternative that a known value could be.
func suiting(known any) chooser {
	return func(choices openapi3.SchemaRefs) *openapi3.SchemaRef {
		_, isObject := fields.AsMap(known)
		_, isArray := known.([]any)
		for _, choice := range choices {
			if known == nil || isNull(choice) {
				continue
			}
			schema := merge(choice, firstOf)
			if name := schema.typeName(); isObject && name == openapi3.TypeObject || isArray && name == openapi3.TypeArray || schema.isScalar() && schema.allows(known) {
				return choice
			}
		}
		return firstOf(choices)
	}
}
