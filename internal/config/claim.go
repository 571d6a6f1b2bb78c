package config

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/retrydrill/retrydrill/internal/history"
	"github.com/retrydrill/retrydrill/internal/yamlfile"
)

// Claim says where in the target's JSON its claim is. An empty path is the field of the same name.
type Claim struct {
	State string `yaml:"state"`
	// StatePattern finds the state in a reply that is not JSON. If it is set, State is empty.
	StatePattern *regexp.Regexp `yaml:"-"`
	Receipt      string         `yaml:"receipt"`
	Attempts     string         `yaml:"attempts"`
	Evidence     string         `yaml:"evidence"`
	States       States         `yaml:"states"`
	// HTTP and Exit say what an action's ending means when its output states nothing.
	HTTP Codes `yaml:"http"`
	Exit Codes `yaml:"exit"`
}

// UnmarshalYAML implements yaml.Unmarshaler.
func (c *Claim) UnmarshalYAML(node *yaml.Node) error {
	if node.Kind != yaml.MappingNode {
		return yamlfile.Errorf(node, "claim must be a map of keys to values")
	}
	var written struct {
		State    statePlace `yaml:"state"`
		Receipt  string     `yaml:"receipt"`
		Attempts string     `yaml:"attempts"`
		Evidence string     `yaml:"evidence"`
		States   States     `yaml:"states"`
		HTTP     Codes      `yaml:"http"`
		Exit     Codes      `yaml:"exit"`
	}
	err := yamlfile.Decode(node, &written)
	*c = Claim{
		State: written.State.path, StatePattern: written.State.pattern,
		Receipt: written.Receipt, Attempts: written.Attempts, Evidence: written.Evidence,
		States: written.States, HTTP: written.HTTP, Exit: written.Exit,
	}
	return err
}

// statePlace is claim.state in either of its forms.
type statePlace struct {
	path    string
	pattern *regexp.Regexp
}

// UnmarshalYAML implements yaml.Unmarshaler.
func (p *statePlace) UnmarshalYAML(node *yaml.Node) error {
	if node.Kind == yaml.ScalarNode {
		p.path = node.Value
		return nil
	}
	var written struct {
		Pattern string `yaml:"pattern"`
	}
	if node.Kind == yaml.MappingNode {
		if err := yamlfile.Decode(node, &written); err != nil {
			return err
		}
	}
	if written.Pattern == "" {
		return yamlfile.Errorf(node, `claim.state must be a path in the reply's JSON, or a pattern such as {pattern: 'status: (\w+)'}`)
	}
	// It is compiled as written first, so that an error quotes only what the user wrote.
	_, err := regexp.Compile(written.Pattern)
	if err == nil {
		p.pattern, err = regexp.Compile("(?m)" + written.Pattern)
	}
	if err != nil {
		return yamlfile.Errorf(yamlfile.At(node, "pattern"), "the pattern of claim.state: %w", err)
	}
	return nil
}

// Codes maps HTTP statuses or exit codes to states.
type Codes map[int]history.State

// UnmarshalYAML implements yaml.Unmarshaler.
func (c *Codes) UnmarshalYAML(node *yaml.Node) error {
	if node.Kind != yaml.MappingNode {
		return yamlfile.Errorf(node, "this must map codes to states, such as {200: pending}")
	}
	*c = Codes{}
	for pair := range slices.Chunk(node.Content, 2) {
		code, err := strconv.Atoi(strings.TrimSpace(pair[0].Value))
		if err != nil {
			return yamlfile.Errorf(pair[0], "%q is not a code; list each one as a whole number, such as {200: pending}", pair[0].Value)
		}
		if _, listed := (*c)[code]; listed {
			return yamlfile.Errorf(pair[0], "the code %d is listed twice", code)
		}
		if (*c)[code], err = yamlfile.Word(yamlfile.Resolve(pair[1]), "state", history.States()...); err != nil {
			return err
		}
	}
	return nil
}

func (t *Target) checkClaim(node *yaml.Node) error {
	hasHTTP := t.Deliver.Method != "" || (t.Status != nil && t.Status.Method != "")
	hasCommand := t.Deliver.Command != "" || (t.Status != nil && t.Status.Command != "")
	switch {
	case len(t.Claim.HTTP) > 0 && !hasHTTP:
		return yamlfile.Errorf(yamlfile.At(node, "http"), "claim.http needs an http action as deliver or status; for a command, use claim.exit")
	case len(t.Claim.Exit) > 0 && !hasCommand:
		return yamlfile.Errorf(yamlfile.At(node, "exit"), "claim.exit needs a command as deliver or status; for an http action, use claim.http")
	}
	return cmp.Or(
		t.Claim.HTTP.check(yamlfile.At(node, "http"), "an HTTP status", 200, 599),
		t.Claim.Exit.check(yamlfile.At(node, "exit"), "an exit code", 0, 255),
	)
}

func (c Codes) check(node *yaml.Node, what string, least, most int) error {
	for _, code := range slices.Sorted(maps.Keys(c)) {
		if code < least || code > most {
			return yamlfile.Errorf(node, "%d is not %s; those are from %d to %d", code, what, least, most)
		}
	}
	return nil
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
