package config

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/retrydrill/retrydrill/internal/history"
	"github.com/retrydrill/retrydrill/internal/yamlfile"
)

// Claim says where in the target's JSON its claim is. An empty path is the field of the same name.
type Claim struct {
	State    string `yaml:"state"`
	Receipt  string `yaml:"receipt"`
	Attempts string `yaml:"attempts"`
	Evidence string `yaml:"evidence"`
	States   States `yaml:"states"`
}

// States maps the target's words, in lower case, to ours.
type States map[string]history.State

// UnmarshalYAML implements yaml.Unmarshaler.
func (s *States) UnmarshalYAML(node *yaml.Node) error {
	var words map[string]yaml.Node
	if err := yamlfile.Decode(node, &words); err != nil {
		return err
	}
	*s = States{}
	for _, word := range slices.Sorted(maps.Keys(words)) {
		value := words[word]
		state, err := yamlfile.Word(yamlfile.Resolve(&value), "state", history.States()...)
		if err != nil {
			return fmt.Errorf("%w; states maps the target's words to these", err)
		}
		(*s)[strings.ToLower(word)] = state
	}
	return nil
}

// Translate returns the state that a word of the target means. Our own words need no entry.
func (s States) Translate(word string) (history.State, bool) {
	word = strings.ToLower(strings.TrimSpace(word))
	if state, ok := s[word]; ok {
		return state, true
	}
	return history.State(word), slices.Contains(history.States(), history.State(word))
}
