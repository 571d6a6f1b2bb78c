package config

import (
	"regexp"
	"slices"

	"go.yaml.in/yaml/v3"

	"github.com/retrydrill/retrydrill/internal/yamlfile"
)

// Captures are the values to take from an action's reply, in the order written.
type Captures []Capture

// Capture says where in a reply a value is. Without a Path, a Header or a Cookie, the Pattern is looked for in the body.
type Capture struct {
	Name, Path     string
	Header, Cookie string
	// Pattern, if set, narrows what was found to its first group or, without a group, to its match.
	Pattern *regexp.Regexp
}

// Variable returns the name under which later actions have the value.
func (c Capture) Variable() string { return Variable("DRILL_CAPTURE", c.Name) }

// UnmarshalYAML implements yaml.Unmarshaler.
func (cs *Captures) UnmarshalYAML(node *yaml.Node) error {
	if node.Kind != yaml.MappingNode {
		return yamlfile.Errorf(node, "capture must map names to places in the reply, such as {order: order.id}")
	}
	for pair := range slices.Chunk(node.Content, 2) {
		c := Capture{Name: pair[0].Value}
		switch {
		case !kindName.MatchString(c.Name):
			return yamlfile.Errorf(pair[0], "%q is not a name for a capture; start with a letter, and use letters, digits, - and _", c.Name)
		case slices.ContainsFunc(*cs, func(other Capture) bool { return other.Variable() == c.Variable() }):
			return yamlfile.Errorf(pair[0], "two captures would both be %s", c.Variable())
		}
		if err := c.read(yamlfile.Resolve(pair[1])); err != nil {
			return err
		}
		*cs = append(*cs, c)
	}
	return nil
}

func (c *Capture) read(node *yaml.Node) (err error) {
	const forms = "the capture %s must be a path in the reply's JSON, or a map with header, cookie or pattern"
	if node.Kind == yaml.ScalarNode && node.Value != "" && node.ShortTag() != "!!null" {
		c.Path = node.Value
		return nil
	}
	if node.Kind != yaml.MappingNode {
		return yamlfile.Errorf(node, forms, c.Name)
	}
	var written struct {
		Header  string `yaml:"header"`
		Cookie  string `yaml:"cookie"`
		Pattern string `yaml:"pattern"`
	}
	switch err := yamlfile.Decode(node, &written); {
	case err != nil:
		return err
	case written.Header+written.Cookie+written.Pattern == "":
		return yamlfile.Errorf(node, forms, c.Name)
	case written.Header != "" && written.Cookie != "":
		return yamlfile.Errorf(node, "the capture %s has both a header and a cookie; keep one", c.Name)
	}
	c.Header, c.Cookie = written.Header, written.Cookie
	if written.Pattern == "" {
		return nil
	}
	if c.Pattern, err = regexp.Compile(written.Pattern); err != nil {
		return yamlfile.Errorf(yamlfile.At(node, "pattern"), "the pattern of the capture %s: %w", c.Name, err)
	}
	return nil
}

func (cs Captures) variables() (names []string) {
	for _, c := range cs {
		names = append(names, c.Variable())
	}
	return names
}

func (a *Action) checkCaptures(node *yaml.Node) error {
	for _, c := range a.Captures {
		if a.Method == "" && c.Header+c.Cookie != "" {
			return yamlfile.Errorf(yamlfile.At(node, "capture", c.Name), "only an http action has headers and cookies to capture")
		}
	}
	return nil
}

// NeedsFromDeliver lists the variables without which an action cannot run, and that only a reply to deliver can give.
// A command that names neither one of them nor DRILL_OP may be a script that reads any, so it is taken to need them all.
func (t *Target) NeedsFromDeliver(action *Action) []string {
	names := t.namedFromDeliver(action)
	if len(names) == 0 && action.Command != "" && !action.Names("DRILL_OP") {
		names = t.Deliver.Captures.variables()
	}
	for _, prepare := range t.Prepare {
		names = slices.DeleteFunc(names, func(name string) bool { return slices.Contains(prepare.Captures.variables(), name) })
	}
	return names
}

// RecoversEach reports whether recover is about one operation, which it is if it names something that deliver captures.
func (t *Target) RecoversEach() bool {
	return t.Recover != nil && len(t.namedFromDeliver(t.Recover)) > 0
}

func (t *Target) namedFromDeliver(action *Action) []string {
	return slices.DeleteFunc(t.Deliver.Captures.variables(), func(name string) bool { return !action.Names(t.carriers(name)...) })
}
