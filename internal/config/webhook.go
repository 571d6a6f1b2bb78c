package config

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/retrydrill/retrydrill/internal/yamlfile"
)

// Webhook says where a worker takes the destination's events. Without a Path, none are sent.
type Webhook struct {
	Path string `yaml:"path"`
	// Headers are sent beside the provider's own. Their values may hold variables.
	Headers map[string]string `yaml:"headers"`
	// Secret signs the events. If it is empty, each trial has a new one.
	Secret string `yaml:"secret"`
}

var webhookHeaderName = regexp.MustCompile("^[A-Za-z0-9!#$%&'*+.^_`|~-]+$")

// UnmarshalYAML implements yaml.Unmarshaler.
func (w *Webhook) UnmarshalYAML(node *yaml.Node) error {
	type fields Webhook
	switch node.Kind {
	case yaml.ScalarNode:
		w.Path = node.Value
		return nil
	case yaml.MappingNode:
	default:
		return yamlfile.Errorf(node, "webhook must be a path, or a map with path and headers")
	}
	if err := yamlfile.Decode(node, (*fields)(w)); err != nil {
		return err
	}
	if w.Path == "" {
		return yamlfile.Errorf(node, "webhook needs a path, such as path: /webhooks")
	}
	for _, name := range slices.Sorted(maps.Keys(w.Headers)) {
		switch at := yamlfile.At(node, "headers", name); {
		case !webhookHeaderName.MatchString(name):
			return yamlfile.Errorf(at, "%q is not the name of a header", name)
		case strings.ContainsAny(w.Headers[name], "\r\n"):
			return yamlfile.Errorf(at, "the header %s must be one line of text", name)
		}
	}
	return nil
}

// checkReferences refuses a variable in a header that the worker does not have. An event comes without an operation's variables.
func (w Webhook) checkReferences(target *yaml.Node, known, captured []string) error {
	if w.Headers == nil {
		return nil
	}
	return checkReferences(yamlfile.At(target, "webhook", "headers"), slices.DeleteFunc(known, func(name string) bool {
		return slices.Contains(ofOperation, name) || slices.Contains(captured, name)
	}))
}
