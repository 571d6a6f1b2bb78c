package diagnose

import (
	"fmt"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"github.com/retrydrill/retrydrill/internal/config"
	"github.com/retrydrill/retrydrill/internal/content"
	"github.com/retrydrill/retrydrill/internal/history"
)

// ListedFields holds the names under the config's matters and ignore against the clean runs. A name that looks like a
// mistyped field is an error. Any other that the clean runs lack gets a note, since only a retry may have that field.
func ListedFields(c *config.Config, learned history.Learned, clean *history.History) (notes []string, _ error) {
	for _, f := range c.ListedFields() {
		known := knownFields(f.Kind, learned, clean)
		if slices.ContainsFunc(known, func(name string) bool { return content.Covers(strings.TrimPrefix(f.Field, content.OrderOf), name) }) {
			continue
		}
		has := "They have no fields of that kind."
		if len(known) > 0 {
			has = "They have: " + strings.Join(known, ", ") + "."
		}
		if i := slices.IndexFunc(known, func(name string) bool { return mistypes(f.Field, name) }); i >= 0 {
			return nil, f.Errorf("%s.%s names %q, which the clean runs lack. Did you mean %q? %s", f.Under, f.Kind, f.Field, known[i], has)
		}
		notes = append(notes, fmt.Sprintf("%s.%s names %q, which the clean runs lack, so it applies only if a trial adds it. %s", f.Under, f.Kind, f.Field, has))
	}
	return notes, nil
}

func knownFields(kind string, learned history.Learned, clean *history.History) (known []string) {
	for _, set := range learned.Sets {
		for _, e := range set.Effects {
			for name := range e.Params {
				if e.Kind == kind {
					known = append(known, content.Column(name))
				}
			}
		}
	}
	for _, w := range clean.Webhooks {
		if kind == history.Webhooks {
			known = append(known, w.Type)
		}
	}
	return content.Set(known)
}

// mistypes reports whether a name is one slip away from a field's, or two from a long one's, and not just numbered otherwise.
func mistypes(name, field string) bool {
	name, field = strings.ToLower(name), strings.ToLower(field)
	numbered := strings.TrimRight(name, "0123456789") == strings.TrimRight(field, "0123456789")
	return !numbered && levenshtein.ComputeDistance(name, field) <= min(2, len(field)/3)
}
