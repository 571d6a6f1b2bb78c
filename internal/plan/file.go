package plan

import (
	"bytes"
	"fmt"

	"go.yaml.in/yaml/v3"

	"github.com/retrydrill/retrydrill/internal/yamlfile"
)

const maxSteps = 200

// Load reads and checks a plan file.
func Load(path string) (*Plan, error) {
	p, err := load(path)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return p, nil
}

func load(path string) (*Plan, error) {
	root, err := yamlfile.Read(path)
	if err != nil {
		return nil, err
	}
	if err := yamlfile.CheckVersion(root, "plans", Version); err != nil {
		return nil, err
	}
	var p Plan
	switch err := yamlfile.Decode(root, &p); {
	case err != nil:
		return nil, err
	case p.Version != Version:
		return nil, yamlfile.Errorf(root, "a plan starts with \"version: %d\"", Version)
	case len(p.Steps) > maxSteps:
		return nil, yamlfile.Errorf(root, "the plan has %d steps; the limit is %d", len(p.Steps), maxSteps)
	}
	order := Order{}
	for _, step := range p.Steps {
		if err := order.Admit(step); err != nil {
			return nil, err
		}
	}
	if !order.delivered {
		return nil, yamlfile.Errorf(root, "the plan delivers nothing; add a step such as \"- deliver: a\"")
	}
	return &p, nil
}

// UnmarshalYAML keeps the step's line, and reads its words in any letter case.
func (s *Step) UnmarshalYAML(node *yaml.Node) error {
	type fields Step
	if err := yamlfile.Decode(node, (*fields)(s)); err != nil {
		return err
	}
	s.Line = node.Line
	return s.spell(func(key string, err error) error { return yamlfile.Errorf(yamlfile.At(node, key), "%w", err) })
}

// YAML returns the plan as a file that Load reads.
func (p *Plan) YAML() ([]byte, error) {
	var text bytes.Buffer
	encoder := yaml.NewEncoder(&text)
	encoder.SetIndent(2)
	if err := encoder.Encode(p); err != nil {
		return nil, fmt.Errorf("writing a plan: %w", err)
	}
	return text.Bytes(), nil
}
