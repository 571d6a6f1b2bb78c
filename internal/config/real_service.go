package config

import (
	"cmp"
	"net/netip"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/retrydrill/retrydrill/internal/history"
	"github.com/retrydrill/retrydrill/internal/yamlfile"
)

// ServiceProtocol is what a service behind the gates speaks.
type ServiceProtocol string

// HTTP is the only ServiceProtocol.
const HTTP ServiceProtocol = "http"

// UnmarshalYAML implements yaml.Unmarshaler.
func (p *ServiceProtocol) UnmarshalYAML(node *yaml.Node) error {
	word, err := yamlfile.Word(node, "protocol", string(HTTP))
	*p = ServiceProtocol(word)
	return err
}

// LoopbackURL is where a server on this machine runs already.
type LoopbackURL struct {
	// Address is an IP address on loopback and a port, so that no name is ever resolved.
	Address string
}

// UnmarshalYAML implements yaml.Unmarshaler. Its errors leave the URL out, since that may hold a password.
func (l *LoopbackURL) UnmarshalYAML(node *yaml.Node) error {
	const form = "url must be http:// with a host and a port and nothing else, such as http://127.0.0.1:8080"
	u, err := url.Parse(node.Value)
	if err != nil || u.Hostname() == "" {
		return yamlfile.Errorf(node, form)
	}
	host := u.Hostname()
	if strings.EqualFold(host, "localhost") {
		host = "127.0.0.1"
	}
	ip, err := netip.ParseAddr(host)
	if err != nil || !ip.IsLoopback() {
		return yamlfile.Errorf(node, "the host %q is not on loopback, and a drill makes duplicates there; "+
			"run a copy of the server on this machine, at 127.0.0.1, [::1] or localhost", host)
	}
	port, err := strconv.ParseUint(cmp.Or(u.Port(), "80"), 10, 16)
	if err != nil || port == 0 || u.Scheme != "http" || u.User != nil || strings.Trim(u.Path, "/")+u.RawQuery+u.Fragment != "" {
		return yamlfile.Errorf(node, form)
	}
	l.Address = netip.AddrPortFrom(ip, uint16(port)).String()
	return nil
}

// Gated reports whether its requests pass the gates, as those to a destination do.
func (s Service) Gated() bool { return s.Protocol != "" }

// RunsAlready reports whether the harness neither starts nor ends it, so that it keeps its state between trials and runs.
func (s Service) RunsAlready() bool { return s.URL.Address != "" }

func (c *Config) checkServicesCounted() error {
	i := slices.IndexFunc(c.Target.Services, Service.Gated)
	if i < 0 || len(c.Effects) > 0 {
		return nil
	}
	s := c.Target.Services[i]
	return yamlfile.Errorf(s.node, "the service %q is a real server, so retrydrill cannot see what it makes, and would miss every duplicate; "+
		"add effects with a command that prints a line for each, such as effects: {entry: 'curl -sf \"$%s/entries?order=$DRILL_OP\"'}", s.Name, s.Variable())
}

// checkServiceNames keeps apart the names by which a history tells where a request went.
func (c *Config) checkServiceNames() error {
	for _, s := range c.Target.Services {
		same := func(other history.Contract) bool { return !other.Real && other.Name == s.Name }
		if s.Gated() && (slices.ContainsFunc(c.Destinations(), same) || slices.Contains(declared.At(TopLevel).keys(), s.Name)) {
			return yamlfile.Errorf(s.node, "%q is the name of another destination too; give the service another name", s.Name)
		}
	}
	return nil
}
