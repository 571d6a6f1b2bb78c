package config

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/retrydrill/retrydrill/internal/history"
	"github.com/retrydrill/retrydrill/internal/yamlfile"
)

// Waiver keeps findings from failing a run. They are still shown.
type Waiver struct {
	Operation string `yaml:"operation"`
	Scenario  string `yaml:"scenario"`
	Variant   string `yaml:"variant"`
	Rule      string `yaml:"rule"`
	Effect    string `yaml:"effect"`
	Route     string `yaml:"route"`
	Reason    string `yaml:"reason"`

	node *yaml.Node
}

// UnmarshalYAML implements yaml.Unmarshaler.
func (w *Waiver) UnmarshalYAML(node *yaml.Node) error {
	type fields Waiver
	w.node = node
	switch err := yamlfile.Decode(node, (*fields)(w)); {
	case err != nil:
		return err
	case w.Scenario == "" && (w.Rule == "" || w.Effect == "" || w.Variant != ""):
		return yamlfile.Errorf(node, "a waiver needs the scenario that it is for; to hold in all of them, it needs a rule and an effect")
	case strings.TrimSpace(w.Reason) == "":
		return yamlfile.Errorf(node, "a waiver needs a reason, which the report shows beside the finding")
	}
	w.Route = strings.Join(strings.Fields(w.Route), " ")
	return nil
}

// Line is where the waiver stands in the config.
func (w Waiver) Line() int { return w.node.Line }

// Harm has the parts that the waiver names.
func (w Waiver) Harm() history.Harm {
	return history.Harm{Rule: w.Rule, Effect: w.Effect, Route: w.Route}
}

// HoldsIn reports whether the waiver is for a trial.
func (w Waiver) HoldsIn(operation, scenario, variant string) bool {
	return cmp.Or(w.Operation, operation) == operation && cmp.Or(w.Scenario, scenario) == scenario && (w.Variant == "" || Covers(w.Variant, variant))
}

// Vocabulary has the names that a waiver or a baseline may use.
type Vocabulary struct{ Operations, Scenarios, Rules, Kinds []string }

// Name is a name in a file that must be one of some choices, unless it is empty.
type Name struct {
	Key, What string
	Value     *string
	Choices   []string
}

// Spell gives each name of a map the letter case of its choice. The error has the line of one that is unknown.
func Spell(node *yaml.Node, names ...Name) (err error) {
	for _, name := range names {
		if *name.Value == "" {
			continue
		}
		if *name.Value, err = yamlfile.Word(yamlfile.At(node, name.Key), name.What, name.Choices...); err != nil {
			return err
		}
	}
	return nil
}

// Names returns the three that a waiver and a baseline's entry both have.
func (v Vocabulary) Names(operation, rule, effect *string) []Name {
	return []Name{{"operation", "operation", operation, v.Operations}, {"rule", "rule", rule, v.Rules}, {"effect", "kind of effect", effect, v.Kinds}}
}

// CheckWaivers refuses a waiver that names something which does not exist.
func (c *Config) CheckWaivers(v Vocabulary) error {
	for i := range c.Waive {
		w := &c.Waive[i]
		if err := Spell(w.node, append(v.Names(&w.Operation, &w.Rule, &w.Effect), Name{"scenario", "scenario", &w.Scenario, v.Scenarios})...); err != nil {
			return fmt.Errorf("%s: %w", c.Path, err)
		}
	}
	return nil
}

// place ends the name of a variant that is tried on several writes, statements, turns or services.
var place = regexp.MustCompile(`(?i)-((write|statement|turn)-\d+|service-.+)$`)

// Family returns a variant's name without its place: "reset" for "reset-write-2".
func Family(variant string) string { return place.ReplaceAllString(variant, "") }

// Covers reports whether a name that a user gave stands for a variant: for itself, or for its Family.
func Covers(name, variant string) bool {
	return strings.EqualFold(name, variant) || strings.EqualFold(name, Family(variant))
}

// Waivers returns those that hold in a trial, and the reason of one that names nothing, and so also covers an inconclusive trial.
func (c *Config) Waivers(scenario, variant string) (excuses []history.Excuse, ofDoubt string) {
	for _, w := range c.Waive {
		if !w.HoldsIn(c.Name, scenario, variant) {
			continue
		}
		if excuses = append(excuses, history.Excuse{Harm: w.Harm(), Reason: w.Reason}); w.Harm() == (history.Harm{}) {
			ofDoubt = cmp.Or(ofDoubt, w.Reason)
		}
	}
	return excuses, ofDoubt
}
