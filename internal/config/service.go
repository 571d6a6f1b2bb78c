package config

import (
	"slices"

	"go.yaml.in/yaml/v3"

	"github.com/retrydrill/retrydrill/internal/yamlfile"
)

// Services are the servers that a target needs, in the order written.
type Services []Service

// Service is a command that listens on DRILL_PORT, or an image that listens on Port.
type Service struct {
	Name  string            `yaml:"-"`
	Start string            `yaml:"start"`
	Image string            `yaml:"image"`
	Port  int               `yaml:"port"`
	Env   map[string]string `yaml:"env"`
	// Clock is None if time means nothing to it, and otherwise unset.
	Clock Clock `yaml:"clock"`
}

// Variable names the variable that holds its address.
func (s Service) Variable() string { return Variable("DRILL_SERVICE", s.Name) }

// UnmarshalYAML implements yaml.Unmarshaler.
func (all *Services) UnmarshalYAML(node *yaml.Node) error {
	const forms = "{start: COMMAND} or {image: NAME, port: NUMBER}"
	if node.Kind != yaml.MappingNode {
		return yamlfile.Errorf(node, "services is a map of names to %s", forms)
	}
	for pair := range slices.Chunk(node.Content, 2) {
		s, value := Service{Name: pair[0].Value}, yamlfile.Resolve(pair[1])
		if value.Kind != yaml.MappingNode {
			return yamlfile.Errorf(value, "the service %q must be %s", s.Name, forms)
		}
		switch err := yamlfile.Decode(value, &s); {
		case err != nil:
			return err
		case (s.Start == "") == (s.Image == ""):
			return yamlfile.Errorf(value, "the service %q must be %s", s.Name, forms)
		case s.Image != "" && (s.Port < 1 || s.Port > 65535):
			return yamlfile.Errorf(value, "the service %q needs port, the number from 1 to 65535 on which its image listens", s.Name)
		case s.Start != "" && s.Port != 0:
			return yamlfile.Errorf(yamlfile.At(value, "port"), "port belongs to an image; have the command listen on DRILL_PORT, as trials run side by side")
		case s.Clock != "" && s.Clock != None:
			return yamlfile.Errorf(yamlfile.At(value, "clock"), "the clock of a service cannot be moved; say clock: none if nothing in it expires or is delayed")
		case slices.ContainsFunc(*all, func(other Service) bool { return other.Variable() == s.Variable() }):
			return yamlfile.Errorf(pair[0], "two services would both be at %s", s.Variable())
		}
		*all = append(*all, s)
	}
	return nil
}

func (t *Target) serviceVariables() (names []string) {
	for _, s := range t.Services {
		names = append(names, s.Variable())
	}
	return names
}
