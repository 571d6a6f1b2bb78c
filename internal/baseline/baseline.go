// Package baseline reads and updates the file of known problems.
package baseline

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/retrydrill/retrydrill/internal/config"
	"github.com/retrydrill/retrydrill/internal/history"
	"github.com/retrydrill/retrydrill/internal/yamlfile"
)

// Version is the format version of baselines.
const Version = 1

// Baseline is a checked file of known problems.
type Baseline struct {
	Version  int     `yaml:"version"`
	Problems []entry `yaml:"problems"`

	path string
}

// entry is one known problem.
type entry struct {
	Operation string `yaml:"operation,omitempty"`
	Rule      string `yaml:"rule"`
	Effect    string `yaml:"effect,omitempty"`
	Route     string `yaml:"route,omitempty"`
	// Note is the user's own, and an update keeps it.
	Note string `yaml:"note,omitempty"`
	// Scenarios has the trials that show it: "lost-response/reset". It is known in every variant of such a scenario.
	// The variants only tell whether a partial run has tried it.
	Scenarios []string `yaml:"scenarios"`

	// node is nil for an entry that an update has added.
	node *yaml.Node
}

// UnmarshalYAML implements yaml.Unmarshaler.
func (e *entry) UnmarshalYAML(node *yaml.Node) error {
	type fields entry
	e.node = node
	if node.Kind != yaml.MappingNode {
		return yamlfile.Errorf(node, "a problem must be a map with a rule and its scenarios")
	}
	return yamlfile.Decode(node, (*fields)(e))
}

func (e *entry) harm() history.Harm {
	return history.Harm{Rule: e.Rule, Effect: e.Effect, Route: e.Route}
}

// Load reads and checks a baseline. A missing one is empty if it is about to be written.
func Load(path string, v config.Vocabulary, willWrite bool) (*Baseline, error) {
	b := &Baseline{Version: Version, path: path}
	text, err := yamlfile.ReadText(path)
	switch missing := errors.Is(err, fs.ErrNotExist); {
	case missing && !willWrite:
		return nil, fmt.Errorf("the baseline %s does not exist; run with --update-baseline to write it", path)
	case missing, err == nil && len(bytes.Trim(text, "\ufeff \t\r\n")) == 0:
		return b, nil
	case err == nil:
		err = b.parse(text, v)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return b, nil
}

func (b *Baseline) parse(text []byte, v config.Vocabulary) error {
	root, err := yamlfile.Parse(text)
	if err != nil {
		return err
	}
	if root.Kind != yaml.MappingNode {
		return yamlfile.Errorf(root, "a baseline is a map with version and problems")
	}
	if err := cmp.Or(yamlfile.CheckVersion(root, "baselines", Version), yamlfile.Decode(root, b)); err != nil {
		return err
	}
	for i := range b.Problems {
		if err := b.Problems[i].check(v); err != nil {
			return err
		}
	}
	return nil
}

func (e *entry) check(v config.Vocabulary) error {
	switch err := config.Spell(e.node, v.Names(&e.Operation, &e.Rule, &e.Effect)...); {
	case err != nil:
		return err
	case e.Rule == "" || len(e.Scenarios) == 0:
		return yamlfile.Errorf(e.node, "a problem needs its rule, and the scenarios that show it")
	case e.Operation == "" && len(v.Operations) > 0:
		return yamlfile.Errorf(e.node, "the config has operations, so a problem must name its own, such as operation: %s", v.Operations[0])
	}
	e.Route = strings.Join(strings.Fields(e.Route), " ")
	for i, name := range e.Scenarios {
		id, variant, _ := strings.Cut(name, "/")
		id, err := yamlfile.Choose(id, "scenario", v.Scenarios...)
		if err != nil {
			return yamlfile.Errorf(yamlfile.At(e.node, "scenarios").Content[i], "%w", err)
		}
		e.Scenarios[i] = strings.TrimSuffix(id+"/"+strings.ToLower(config.Family(strings.TrimSpace(variant))), "/")
	}
	return nil
}

// Known returns the problems that are known in one scenario of an operation.
func (b *Baseline) Known(operation, scenario string) (known []history.Excuse) {
	for _, e := range b.Problems {
		if e.Operation == operation && slices.ContainsFunc(e.Scenarios, func(name string) bool { return scenarioOf(name) == scenario }) {
			known = append(known, history.Excuse{Harm: e.harm()})
		}
	}
	return known
}

// Everything is Known for a run that updates the baseline.
func Everything(_, _ string) []history.Excuse { return []history.Excuse{{}} }

func scenarioOf(name string) string {
	id, _, _ := strings.Cut(name, "/")
	return id
}
