package contract

import (
	"cmp"

	"go.yaml.in/yaml/v3"

	"github.com/retrydrill/retrydrill/internal/fields"
	"github.com/retrydrill/retrydrill/internal/yamlfile"
)

// shapes holds what a provider's routes look like, by their verb. Under `native: true` a contract's own routes start from these.
type shapes map[Verb]routeSpec

func (c *Contract) setNative(node *yaml.Node) error {
	if err := yamlfile.Decode(node, &c.native); err != nil {
		return err
	}
	if c.native && c.shapes == nil {
		return yamlfile.Errorf(node, "%s has no shapes for routes to take; remove native, and give each route its status and respond", c.Like)
	}
	return nil
}

// inherit gives a route whatever it leaves unsaid.
func (s *routeSpec) inherit(shape routeSpec) {
	s.Status, s.PageSize = cmp.Or(s.Status, shape.Status), cmp.Or(s.PageSize, shape.PageSize)
	// The body of a single object is not that of a batch.
	if s.Each == "" && s.Status != 204 {
		s.Respond = cmp.Or(s.Respond, shape.Respond)
	}
	if s.Respond != nil && s.Status == 204 && shape.Status == 204 {
		s.Status = 200
	}
	if s.Paging == nil && shape.Paging != nil {
		s.Paging = new(*shape.Paging)
		s.Paging.Default = min(s.Paging.Default, s.PageSize)
	}
	if s.Headers == nil {
		s.Headers = shape.Headers
	}
	if !given(s.Order) {
		s.Order = shape.Order
	}
	s.Set = shape.Set.under(s.Set)
}

// under lays another map's fields over this one's. Either may be nil.
func (t *Template) under(other *Template) *Template {
	if t == nil || other == nil || !other.isObject() {
		return cmp.Or(other, t)
	}
	below, _ := fields.AsMap(t.value)
	above, _ := fields.AsMap(other.value)
	return &Template{value: below.Overlaid(above)}
}
