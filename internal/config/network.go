package config

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/retrydrill/retrydrill/internal/yamlfile"
)

// Network says whether the target's programs are kept from real hosts. They are, unless it is OpenNetwork.
type Network string

// OpenNetwork runs the target without a guard.
const OpenNetwork Network = "open"

// UnmarshalYAML implements yaml.Unmarshaler.
func (n *Network) UnmarshalYAML(node *yaml.Node) (err error) {
	*n, err = yamlfile.Word(node, "network", "guarded", OpenNetwork)
	return err
}

// Ports are those that every replica listens on: one, which is the first role's, or one for each of some roles.
type Ports Roles

// UnmarshalYAML implements yaml.Unmarshaler.
func (p *Ports) UnmarshalYAML(node *yaml.Node) error {
	err := (*Roles)(p).UnmarshalYAML(node)
	if err != nil || slices.ContainsFunc(*p, func(port Role) bool {
		number, err := strconv.ParseUint(port.Value, 10, 16)
		return err != nil || number == 0
	}) {
		return yamlfile.Errorf(node, "port must be a number from 1 to 65535, or a map of roles to such numbers")
	}
	return nil
}

// PortOf returns the fixed port of the nth role under start, from 0, or nothing.
func (t *Target) PortOf(n int) string {
	if port := Roles(t.Port).Of(t.Start[n].Name); port != "" || n > 0 {
		return port
	}
	return Roles(t.Port).Of("")
}

// Reachable lists the real hosts that the target may reach: those under reach, and those in a NO_PROXY of its own.
func (t *Target) Reachable() []string {
	hosts := slices.Clone(t.Reach)
	for entry := range strings.FieldsSeq(strings.ReplaceAll(t.Env["NO_PROXY"]+" "+t.Env["no_proxy"], ",", " ")) {
		// A star there only says that the client is to use no proxy.
		if hostPattern.MatchString(entry) && !slices.Contains([]string{"localhost", "127.0.0.1", "::1"}, entry) {
			hosts = append(hosts, entry)
		}
	}
	return hosts
}

var hostPattern = regexp.MustCompile(`^((\*?\.)?[\w-]+(\.[\w-]+)*|[[:xdigit:]]*:[[:xdigit:]]*:[[:xdigit:]:]*)$`)

func (t *Target) checkNetwork(node *yaml.Node) error {
	for _, port := range t.Port {
		switch at := yamlfile.At(node, "port"); {
		case len(t.Start) == 0:
			return yamlfile.Errorf(at, "port needs start, the command of a worker that listens there")
		case port.Name != "" && t.Start.Of(port.Name) == "":
			return yamlfile.Errorf(at, "port names the role %q, which start does not have", port.Name)
		}
	}
	for _, host := range t.Reach {
		if !hostPattern.MatchString(host) {
			return yamlfile.Errorf(yamlfile.At(node, "reach"), "reach lists hosts, such as [search.internal, \"*.internal\"], without a scheme or a port; %q is none", host)
		}
	}
	return nil
}
