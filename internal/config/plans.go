package config

import (
	"path/filepath"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/retrydrill/retrydrill/internal/plan"
	"github.com/retrydrill/retrydrill/internal/yamlfile"
)

// Plan is a plan file that runs as the variant Name of the scenario "plan".
type Plan struct {
	*plan.Plan
	Name, Path string
}

// LoadPlan reads a plan file, and names it after the file.
func LoadPlan(path string) (Plan, error) {
	p, err := plan.Load(path)
	return Plan{p, strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)), path}, err
}

// literal keeps the name of the config's folder from being read as a pattern.
var literal = strings.NewReplacer(`\`, `\\`, `[`, `\[`, `*`, `\*`, `?`, `\?`)

func (c *Config) loadPlans(list *yaml.Node) error {
	for i, pattern := range c.PlanPaths {
		at := list
		if list.Kind == yaml.SequenceNode {
			at = list.Content[i]
		}
		placed := pattern
		if !filepath.IsAbs(pattern) {
			placed = filepath.Join(literal.Replace(filepath.Dir(c.Path)), pattern)
		}
		paths, err := filepath.Glob(placed)
		if err != nil || len(paths) == 0 {
			return yamlfile.Errorf(at, "no plan file matches %s", pattern)
		}
		for _, path := range paths {
			p, err := LoadPlan(path)
			if err != nil {
				return yamlfile.Errorf(at, "%w", err)
			}
			switch twin := slices.IndexFunc(c.Plans, func(other Plan) bool { return other.Name == p.Name }); {
			case twin < 0:
				c.Plans = append(c.Plans, p)
			case c.Plans[twin].Path != path:
				return yamlfile.Errorf(at, "%s and %s would both run as plan/%s; rename one", c.Plans[twin].Path, path, p.Name)
			}
		}
	}
	return nil
}
