package contract

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"

	"github.com/retrydrill/retrydrill/internal/yamlfile"
)

// contractSpec is a contract as it is written. Its values stay nodes, so that errors have their lines
// and what is left out can be told from what is set to nothing.
type contractSpec struct {
	Name           yaml.Node `yaml:"name"`
	Like           yaml.Node `yaml:"like"`
	Summary        string    `yaml:"summary"`
	Hosts          yaml.Node `yaml:"hosts"`
	OptionalPrefix yaml.Node `yaml:"optional_prefix"`
	Credential     yaml.Node `yaml:"credential"`
	IDs            yaml.Node `yaml:"ids"`
	Native         yaml.Node `yaml:"native"`
	Key            yaml.Node `yaml:"key"`
	Scope          yaml.Node `yaml:"scope"`
	Retention      yaml.Node `yaml:"retention"`
	Stores         yaml.Node `yaml:"stores"`
	Replay         yaml.Node `yaml:"replay"`
	Mismatch       yaml.Node `yaml:"mismatch"`
	InFlight       yaml.Node `yaml:"in_flight"`
	Decline        yaml.Node `yaml:"decline"`
	Throttle       yaml.Node `yaml:"throttle"`
	ServerError    yaml.Node `yaml:"server_error"`
	Errors         yaml.Node `yaml:"errors"`
	Lag            yaml.Node `yaml:"lag"`
	Webhooks       yaml.Node `yaml:"webhooks"`
	Routes         yaml.Node `yaml:"routes"`
	Payer          yaml.Node `yaml:"payer"`
	Objects        yaml.Node `yaml:"objects"`
	OpenAPI        yaml.Node `yaml:"openapi"`

	// dir is the folder of the file that it is written in.
	dir string
}

func given(node yaml.Node) bool { return node.Kind != 0 && node.ShortTag() != "!!null" }

func is(node *yaml.Node, word string) bool {
	return node.Kind == yaml.ScalarNode && strings.EqualFold(node.Value, word)
}

// over returns c with what the spec overrides.
func (s *contractSpec) over(c Contract) (Contract, error) {
	c.Summary = cmp.Or(s.Summary, c.Summary)
	for _, part := range []struct {
		node      yaml.Node
		set       func(*yaml.Node) error
		aboutKeys bool
	}{
		{s.Name, c.setName, false},
		{s.Hosts, c.setHosts, false},
		{s.OptionalPrefix, c.setOptionalPrefix, false},
		{s.Credential, c.setCredential, false},
		{s.Errors, c.setErrors, false},
		{s.Key, c.setKey, false},
		{s.Scope, c.setScope, true},
		{s.Retention, c.setRetention, true},
		{s.Stores, c.setStores, true},
		{s.Replay, c.setReplay, true},
		{s.Mismatch, c.setMismatch, true},
		{s.InFlight, c.setInFlight, true},
		{s.Decline, c.setDecline, false},
		{s.Throttle, c.setThrottle, false},
		{s.ServerError, c.setServerError, false},
		{s.Webhooks, c.setWebhooks, false},
		{s.IDs, c.setIDs, false},
		{s.Native, c.setNative, false},
		{s.OpenAPI, func(node *yaml.Node) error { return c.addOpenAPI(node, s) }, false},
		{s.Routes, func(node *yaml.Node) error { return c.addRoutes(node, s) }, false},
		{s.Lag, c.setLag, false},
		{s.Payer, c.setPayer, false},
		{s.Objects, c.addExisting, false},
	} {
		if !given(part.node) {
			continue
		}
		if part.aboutKeys && !c.Key.Exists() {
			return Contract{}, yamlfile.Errorf(&part.node, "this describes keys, but the destination has none; remove it, or say where the key goes with `key`")
		}
		if err := part.set(yamlfile.Resolve(&part.node)); err != nil {
			return Contract{}, err
		}
	}
	return c, nil
}

// declares reports whether `objects` has a kind.
func (s *contractSpec) declares(kind string) bool {
	return slices.ContainsFunc(s.Objects.Content, func(node *yaml.Node) bool { return is(node, kind) })
}

// words reads one word or a list of them.
func words(node *yaml.Node) ([]string, error) {
	if node.Kind == yaml.ScalarNode {
		return []string{node.Value}, nil
	}
	var list []string
	err := yamlfile.Decode(node, &list)
	return list, err
}

func (c *Contract) setName(node *yaml.Node) error {
	if !IsName(node.Value) {
		return yamlfile.Errorf(node, "a name becomes part of DRILL_URL_<NAME>, so it may hold only letters, digits, - and _")
	}
	c.Name = node.Value
	return nil
}

func (c *Contract) setHosts(node *yaml.Node) error {
	hosts, err := words(node)
	c.Hosts = nil
	for _, host := range hosts {
		if _, err := path.Match(host, ""); err != nil || host == "" || strings.ContainsAny(host, "/: ") {
			return yamlfile.Errorf(node, "%q is not a host name; write it like api.example.com or *.example.com", host)
		}
		c.Hosts = append(c.Hosts, strings.ToLower(host))
	}
	return err
}

func (c *Contract) setRetention(node *yaml.Node) error {
	if is(node, "forever") {
		c.Retention = 0
		return nil
	}
	return yamlfile.Decode(node, (*yamlfile.Duration)(&c.Retention))
}

func (c *Contract) setStores(node *yaml.Node) error {
	stored, err := words(node)
	if err != nil {
		return err
	}
	for i, word := range stored {
		if stored[i], err = yamlfile.Choose(word, "result", "successes", "declines", "errors"); err != nil {
			return yamlfile.Errorf(node, "%w", err)
		}
	}
	if !slices.Contains(stored, "successes") {
		return yamlfile.Errorf(node, "a key that does not store successes prevents nothing; add successes, or write `key: none`")
	}
	c.StoresDeclines, c.StoresErrors = slices.Contains(stored, "declines"), slices.Contains(stored, "errors")
	return nil
}

func (c *Contract) setWebhooks(node *yaml.Node) (err error) {
	c.Webhooks, err = yamlfile.Word(node, "webhook signature", StandardWebhooks, StripeWebhooks, MetaWebhooks, NoWebhooks)
	return err
}

func (c *Contract) setPayer(node *yaml.Node) error {
	if !c.provider.HasPayer {
		return yamlfile.Errorf(node, "only a contract like stripe-v1 has a payer")
	}
	c.Payer = new(bool)
	return yamlfile.Decode(node, c.Payer)
}

func (c *Contract) setLag(node *yaml.Node) (err error) {
	if c.Lag, err = readLag(node); err != nil {
		return err
	}
	if c.Lag > 0 && !c.provider.Lags && !slices.ContainsFunc(c.Routes, func(r Route) bool { return r.sharesLag }) {
		return yamlfile.Errorf(node, "no route would lag by this; it applies to `list` routes that have no lag of their own")
	}
	return nil
}

func readLag(node *yaml.Node) (time.Duration, error) {
	var lag yamlfile.Duration
	if is(node, "none") {
		return 0, nil
	}
	err := yamlfile.Decode(node, &lag)
	return time.Duration(lag), err
}
