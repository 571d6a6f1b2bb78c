package fake

import (
	"maps"
	"slices"
	"time"

	"go.yaml.in/yaml/v3"

	"github.com/retrydrill/retrydrill/internal/fake/store"
	"github.com/retrydrill/retrydrill/internal/fields"
	"github.com/retrydrill/retrydrill/internal/yamlfile"
)

// addExisting reads `objects`, which maps each kind to a list of objects that are there before the trial.
func (c *Contract) addExisting(node *yaml.Node) error {
	var kinds map[string][]yaml.Node
	if err := yamlfile.Decode(node, &kinds); err != nil {
		return err
	}
	count := 0
	for _, items := range kinds {
		count += len(items)
	}
	if count > maxObjects {
		return yamlfile.Errorf(node, "there are %d objects, and the limit is %d; keep those that the target uses", count, maxObjects)
	}
	known := slices.Sorted(maps.Keys(c.dialect.existing))
	for _, r := range c.routes {
		if r.object != "" && !slices.Contains(known, r.object) {
			known = append(known, r.object)
		}
	}
	c.existing = slices.Clone(c.existing)
	trial := New(c, Options{Now: time.Now, Elapsed: func() time.Duration { return 0 }})
	// In the file's order, because a refund needs its payment.
	for i := 0; i < len(node.Content); i += 2 {
		kind, err := yamlfile.Word(node.Content[i], "kind of object", known...)
		if err != nil {
			return err
		}
		for _, item := range kinds[node.Content[i].Value] {
			var written template
			if err := yamlfile.Decode(&item, &written); err != nil {
				return err
			}
			f, _ := fields.AsMap(written.value)
			if f.Text("id") == "" {
				return yamlfile.Errorf(&item, "an object is a map with an id, by which the target can name it")
			}
			if slices.ContainsFunc(c.existing, func(e existingObject) bool { return e.kind == kind && e.fields.Text("id") == f.Text("id") }) {
				return yamlfile.Errorf(&item, "two objects have the id %q", f.Text("id"))
			}
			existing := existingObject{kind, f}
			if refused := c.place(&trial.store, existing); refused != nil {
				return yamlfile.Errorf(&item, "%s", refused.message)
			}
			c.existing = append(c.existing, existing)
		}
	}
	return nil
}

func (c *Contract) place(s *store.Store, e existingObject) *refusal {
	before := len(s.Everything())
	if build := c.dialect.existing[e.kind]; build == nil {
		s.Add(e.kind, e.fields.Text("id"), e.fields.Clone())
	} else if refused := build(s, e.fields.Clone()); refused != nil {
		return refused
	}
	for _, o := range s.Everything()[before:] {
		o.Background = true
	}
	return nil
}
