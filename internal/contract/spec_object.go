package contract

import (
	"slices"

	"go.yaml.in/yaml/v3"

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
	known := slices.Clone(c.provider.Kinds)
	for _, r := range c.Routes {
		if r.Object != "" && !slices.Contains(known, r.Object) {
			known = append(known, r.Object)
		}
	}
	c.Objects = slices.Clone(c.Objects)
	// In the file's order, because a refund needs its payment.
	for i := 0; i < len(node.Content); i += 2 {
		kind, err := yamlfile.Word(node.Content[i], "kind of object", known...)
		if err != nil {
			return err
		}
		for _, item := range kinds[node.Content[i].Value] {
			var written Template
			if err := yamlfile.Decode(&item, &written); err != nil {
				return err
			}
			f, _ := fields.AsMap(written.value)
			if f.Text("id") == "" {
				return yamlfile.Errorf(&item, "an object is a map with an id, by which the target can name it")
			}
			if slices.ContainsFunc(c.Objects, func(e Object) bool { return e.Kind == kind && e.Fields.Text("id") == f.Text("id") }) {
				return yamlfile.Errorf(&item, "two objects have the id %q", f.Text("id"))
			}
			c.Objects = append(c.Objects, Object{Kind: kind, Fields: f, Line: item.Line})
		}
	}
	return nil
}
