package config

import (
	"fmt"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/retrydrill/retrydrill/internal/yamlfile"
)

// Waiver keeps findings from failing a run. They are still shown.
type Waiver struct {
	Scenario string `yaml:"scenario"`
	Variant  string `yaml:"variant"`
	Rule     string `yaml:"rule"`
	Reason   string `yaml:"reason"`
	node     *yaml.Node
}

// UnmarshalYAML implements yaml.Unmarshaler.
func (w *Waiver) UnmarshalYAML(node *yaml.Node) error {
	type fields Waiver
	w.node = node
	switch err := yamlfile.Decode(node, (*fields)(w)); {
	case err != nil:
		return err
	case w.Scenario == "":
		return yamlfile.Errorf(node, "a waiver needs the scenario that it is for")
	case strings.TrimSpace(w.Reason) == "":
		return yamlfile.Errorf(node, "a waiver needs a reason, which the report shows beside the finding")
	}
	return nil
}

// CheckWaivers refuses a waiver for a scenario or a rule that does not exist.
func (c *Config) CheckWaivers(scenarios, rules []string) (err error) {
	for i := range c.Waive {
		w := &c.Waive[i]
		w.Scenario, err = yamlfile.Word(yamlfile.At(w.node, "scenario"), "scenario", scenarios...)
		if err == nil && w.Rule != "" {
			w.Rule, err = yamlfile.Word(yamlfile.At(w.node, "rule"), "rule", rules...)
		}
		if err != nil {
			return fmt.Errorf("%s: %w", c.Path, err)
		}
	}
	return nil
}

// Covers reports whether a name that a user gave stands for a variant: for itself, and for the same on every later write or turn,
// or on every statement or service.
func Covers(name, variant string) bool {
	name, variant = strings.ToLower(name), strings.ToLower(variant)
	return name == variant || slices.ContainsFunc([]string{"-write-", "-statement-", "-turn-", "-service-"}, func(place string) bool {
		return strings.HasPrefix(variant, name+place)
	})
}

// Waived returns the reason for which a rule is waived in a trial, if it is.
// The empty rule stands for an inconclusive trial, which only a waiver without a rule covers.
func (c *Config) Waived(scenario, variant, rule string) string {
	for _, w := range c.Waive {
		if w.Scenario == scenario && (w.Variant == "" || Covers(w.Variant, variant)) && (w.Rule == "" || w.Rule == rule) {
			return w.Reason
		}
	}
	return ""
}
