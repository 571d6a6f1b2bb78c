package config

import (
	"slices"

	"go.yaml.in/yaml/v3"

	"github.com/retrydrill/retrydrill/internal/yamlfile"
)

// Services are the servers that a target needs, in the order written.
type Services []Service

// Service is a command that listens on DRILL_PORT, an image that listens on Port, or a server that runs already.
type Service struct {
	Name  string            `yaml:"-"`
	Start string            `yaml:"start"`
	Image string            `yaml:"image"`
	Port  int               `yaml:"port"`
	Env   map[string]string `yaml:"env"`
	// Clock is None if time means nothing to it, and otherwise unset.
	Clock Clock `yaml:"clock"`
	// Protocol is set if it stands behind the gates. A URL sets it too.
	Protocol ServiceProtocol `yaml:"protocol"`
	URL      LoopbackURL     `yaml:"url"`
	// Ports names the further ports on which its command listens.
	Ports []string `yaml:"ports"`

	// node is where it stands in the file.
	node *yaml.Node
}

// Variable names the variable that holds its address.
func (s Service) Variable() string { return Variable("DRILL_SERVICE", s.Name) }

// PortVariable names the variable that holds the address of one of its further ports.
func (s Service) PortVariable(port string) string { return Variable(s.Variable(), port) }

func (s Service) variables() []string {
	names := []string{s.Variable()}
	for _, port := range s.Ports {
		names = append(names, s.PortVariable(port))
	}
	return names
}

// UnmarshalYAML implements yaml.Unmarshaler.
func (all *Services) UnmarshalYAML(node *yaml.Node) error {
	if node.Kind != yaml.MappingNode {
		return yamlfile.Errorf(node, "services is a map of names to %s", serviceForms)
	}
	for pair := range slices.Chunk(node.Content, 2) {
		s, value := Service{Name: pair[0].Value, node: pair[0]}, yamlfile.Resolve(pair[1])
		if value.Kind != yaml.MappingNode {
			return yamlfile.Errorf(value, "the service %q must be %s", s.Name, serviceForms)
		}
		if err := yamlfile.Decode(value, &s); err != nil {
			return err
		}
		if err := s.check(value); err != nil {
			return err
		}
		if s.RunsAlready() {
			s.Protocol = HTTP
		}
		taken := all.variables()
		for _, name := range s.variables() {
			if slices.Contains(taken, name) {
				return yamlfile.Errorf(pair[0], "two services would both be at %s", name)
			}
			taken = append(taken, name)
		}
		*all = append(*all, s)
	}
	return nil
}

const serviceForms = "{start: COMMAND} or {image: NAME, port: NUMBER}, or {url: URL} if it runs already"

func (s Service) check(node *yaml.Node) error {
	forms := slices.DeleteFunc([]string{s.Start, s.Image, s.URL.Address}, func(form string) bool { return form == "" })
	switch {
	case len(forms) != 1:
		return yamlfile.Errorf(node, "the service %q must be %s", s.Name, serviceForms)
	case s.Image != "" && (s.Port < 1 || s.Port > 65535):
		return yamlfile.Errorf(node, "the service %q needs port, the number from 1 to 65535 on which its image listens", s.Name)
	case s.Start != "" && s.Port != 0:
		return yamlfile.Errorf(yamlfile.At(node, "port"), "port belongs to an image; have the command listen on DRILL_PORT, as trials run side by side")
	case s.RunsAlready() && (s.Port != 0 || len(s.Env) > 0):
		return yamlfile.Errorf(node, "the service %q runs already, so port and env would do nothing; leave them out", s.Name)
	case s.Start == "" && len(s.Ports) > 0:
		return yamlfile.Errorf(yamlfile.At(node, "ports"), "ports needs start: only a command can be told of further ports")
	case slices.ContainsFunc(s.Ports, func(name string) bool { return !kindName.MatchString(name) }):
		return yamlfile.Errorf(yamlfile.At(node, "ports"), "ports lists names, such as [admin]; the command gets a free number for each, as DRILL_PORT_ADMIN")
	case s.Clock != "" && s.Clock != None:
		return yamlfile.Errorf(yamlfile.At(node, "clock"), "the only clock of a service is none, which says that nothing in it expires or is delayed")
	}
	return nil
}

func (all Services) variables() (names []string) {
	for _, s := range all {
		names = append(names, s.variables()...)
	}
	return names
}
