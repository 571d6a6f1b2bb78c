package openapi

import (
	"cmp"
	"slices"

	"github.com/getkin/kin-openapi/openapi3"
)

// merged is a schema with its allOf, and one choice of its oneOf and anyOf, folded into it.
type merged struct {
	openapi3.Schema
	// parts are the schemas that it was made from.
	parts []*openapi3.Schema
}

// chooser picks one of some alternatives, of which there is at least one.
type chooser func(openapi3.SchemaRefs) *openapi3.SchemaRef

// firstOf picks the first alternative that is more than a null.
func firstOf(choices openapi3.SchemaRefs) *openapi3.SchemaRef {
	return choices[max(0, slices.IndexFunc(choices, func(c *openapi3.SchemaRef) bool { return !isNull(c) }))]
}

func isNull(ref *openapi3.SchemaRef) bool {
	return ref == nil || ref.Value == nil || ref.Value.Type.Is(openapi3.TypeNull)
}

// merge takes a nil schema for one that allows anything. Without a chooser it leaves out the alternatives.
func merge(ref *openapi3.SchemaRef, choose chooser) *merged {
	m := &merged{}
	m.Properties = openapi3.Schemas{}
	m.add(ref, choose)
	return m
}

func (m *merged) add(ref *openapi3.SchemaRef, choose chooser) {
	if ref == nil || ref.Value == nil || slices.Contains(m.parts, ref.Value) {
		return
	}
	s := ref.Value
	m.parts = append(m.parts, s)
	m.Type, m.Format, m.Pattern, m.Items = cmp.Or(m.Type, s.Type), cmp.Or(m.Format, s.Format), cmp.Or(m.Pattern, s.Pattern), cmp.Or(m.Items, s.Items)
	m.Min, m.Max, m.MultipleOf = cmp.Or(m.Min, s.Min), cmp.Or(m.Max, s.Max), cmp.Or(m.MultipleOf, s.MultipleOf)
	m.ExclusiveMin, m.ExclusiveMax = cmp.Or(m.ExclusiveMin, s.ExclusiveMin), cmp.Or(m.ExclusiveMax, s.ExclusiveMax)
	m.MinLength, m.MaxLength = max(m.MinLength, s.MinLength), cmp.Or(m.MaxLength, s.MaxLength)
	m.MinItems, m.MaxItems = max(m.MinItems, s.MinItems), cmp.Or(m.MaxItems, s.MaxItems)
	m.ReadOnly, m.WriteOnly = m.ReadOnly || s.ReadOnly, m.WriteOnly || s.WriteOnly
	m.Nullable = m.Nullable || s.Nullable || s.Type.IncludesNull()
	m.AdditionalProperties = cmp.Or(m.AdditionalProperties, s.AdditionalProperties)
	m.Required = append(m.Required, s.Required...)
	m.Examples = append(append(m.Examples, s.Default, s.Example), s.Examples...)
	if s.Const != nil {
		m.Enum = []any{s.Const}
	} else if len(s.Enum) > 0 && (m.Enum == nil || len(s.Enum) < len(m.Enum)) {
		m.Enum = s.Enum
	}
	for name, property := range s.Properties {
		if earlier := m.Properties[name]; earlier != nil {
			property = &openapi3.SchemaRef{Value: &openapi3.Schema{AllOf: openapi3.SchemaRefs{earlier, property}}}
		}
		m.Properties[name] = property
	}
	for _, part := range s.AllOf {
		m.add(part, choose)
	}
	for _, choices := range []openapi3.SchemaRefs{s.OneOf, s.AnyOf} {
		if len(choices) > 0 && choose != nil {
			m.Nullable = m.Nullable || slices.ContainsFunc(choices, isNull)
			m.add(choose(choices), choose)
		}
	}
}

// typeName is empty for a schema that allows any type.
func (m *merged) typeName() string {
	for _, name := range m.Type.Slice() {
		if name != openapi3.TypeNull || m.Type.IsSingle() {
			return name
		}
	}
	switch {
	case len(m.Properties)+len(m.Required) > 0:
		return openapi3.TypeObject
	case m.Items != nil:
		return openapi3.TypeArray
	}
	return ""
}

func (m *merged) isScalar() bool {
	return m.typeName() != openapi3.TypeObject && m.typeName() != openapi3.TypeArray
}
