package config

import (
	"cmp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/retrydrill/retrydrill/internal/yamlfile"
)

// Target says how to run the integration under test.
type Target struct {
	Deliver      *Action           `yaml:"deliver"`
	Prepare      []*Action         `yaml:"prepare"`
	Status       *Action           `yaml:"status"`
	Recover      *Action           `yaml:"recover"`
	Idle         *Action           `yaml:"idle"`
	Setup        string            `yaml:"setup"`
	Migrate      string            `yaml:"migrate"`
	Start        Roles             `yaml:"start"`
	Ready        Roles             `yaml:"ready"`
	Port         Ports             `yaml:"port"`
	Network      Network           `yaml:"network"`
	Reach        []string          `yaml:"reach"`
	MCP          MCP               `yaml:"mcp"`
	Image        string            `yaml:"image"`
	Webhook      Webhook           `yaml:"webhook"`
	Services     Services          `yaml:"services"`
	Tenants      bool              `yaml:"tenants"`
	ColdStarts   bool              `yaml:"cold_starts"`
	Clock        Clock             `yaml:"clock"`
	Lease        yamlfile.Duration `yaml:"lease"`
	RetryHorizon yamlfile.Duration `yaml:"retry_horizon"`
	Claim        Claim             `yaml:"claim"`
	OnChange     OnChange          `yaml:"on_change"`
	Env          map[string]string `yaml:"env"`
	PassEnv      []string          `yaml:"pass_env"`
	Switches     Switches          `yaml:",inline"`
}

// LongLived reports whether workers outlive a delivery.
func (t *Target) LongLived() bool { return len(t.Start) > 0 || t.MCP.IsSet() }

// Asks reports whether an action is there for the harness to learn something, rather than to make the target work.
func (t *Target) Asks(action *Action) bool {
	setsUp := action.Command != "" && (action.Command == t.Setup || action.Command == t.Migrate)
	return action != t.Deliver && action != t.Recover && !setsUp
}

// Actions yields the actions that are set, under their keys.
func (t *Target) Actions(yield func(string, *Action) bool) {
	for _, named := range []struct {
		key    string
		action *Action
	}{{"deliver", t.Deliver}, {"status", t.Status}, {"recover", t.Recover}, {"idle", t.Idle}} {
		if named.action != nil && !yield(named.key, named.action) {
			return
		}
	}
	for _, action := range t.Prepare {
		if !yield("prepare", action) {
			return
		}
	}
}

func (t *Target) check(node *yaml.Node) error {
	refuse := func(key, format string, args ...any) error {
		return yamlfile.Errorf(yamlfile.At(node, key), format, args...)
	}
	switch databases := t.Stores().databases(); {
	case len(databases) > 1:
		return refuse(databases[1].Key, "%s and %s are both true, but a trial has one database, in %s; keep one, and run the other under services",
			databases[0].Key, databases[1].Key, DatabaseURL)
	case t.Deliver == nil:
		return refuse("deliver", "target.deliver is missing: the command, http or tool action that hands over an operation")
	case slices.Contains(t.Prepare, nil):
		return refuse("prepare", "an item under prepare is empty; each is an action")
	case t.Migrate != "" && !t.hasDatabase():
		return refuse("migrate", "migrate needs %s, as only that database is kept of it; for any other state, use setup", declared.databases().Switches())
	case len(t.Ready) > 0 && len(t.Start) == 0:
		return refuse("ready", "ready needs start, the command of a long-lived worker")
	case t.MCP.Path != "" && len(t.Start) == 0:
		return refuse("mcp", "mcp over http needs start, the command of a worker that listens on DRILL_PORT")
	case t.Webhook.Path != "" && len(t.Start) == 0:
		return refuse("webhook", "webhook needs start, the command of a worker that listens on DRILL_PORT")
	case t.Webhook.Path != "" && !strings.HasPrefix(t.Webhook.Path, "/"):
		return refuse("webhook", "webhook must be a path, such as /webhooks")
	}
	for _, ready := range t.Ready {
		if !strings.HasPrefix(ready.Value, "/") {
			return refuse("ready", "ready must be a path, such as /health")
		}
		if ready.Name != "" && t.Start.Of(ready.Name) == "" {
			return refuse("ready", "ready names the role %q, which start does not have", ready.Name)
		}
	}
	for key, action := range t.Actions {
		switch {
		case action.Method != "" && len(t.Start) == 0:
			return refuse(key, "an http action needs start, the command of a worker that listens on DRILL_PORT")
		case action.Tool != "" && !t.MCP.IsSet():
			return refuse(key, "a tool action needs mcp, the command of an MCP server, or {http: /mcp} for one that start runs")
		case action.SQL != "" && !t.hasDatabase():
			return refuse(key, "an sql action needs %s", declared.databases().Switches())
		case len(action.Captures) > 0 && key != "prepare" && key != "deliver":
			return refuse(key, onlyInPrepare)
		case action.SQL != "" && (key == "deliver" || key == "recover"):
			return refuse(key, "sql only reads, so it can be the status or the idle action, but not %s", key)
		}
	}
	return cmp.Or(t.checkNetwork(node), t.Deliver.checkCaptures(yamlfile.At(node, "deliver")), t.checkClaim(yamlfile.At(node, "claim")))
}

// Clock says how the target's time is moved.
type Clock string

// The clocks.
const (
	Auto   Clock = "auto"
	Offset Clock = "offset"
	Real   Clock = "real"
	None   Clock = "none"
)

// UnmarshalYAML implements yaml.Unmarshaler.
func (c *Clock) UnmarshalYAML(node *yaml.Node) (err error) {
	const faketime Clock = "faketime" // another name for auto
	if *c, err = yamlfile.Word(node, "clock", Auto, Offset, faketime, Real, None); *c == faketime {
		*c = Auto
	}
	return err
}

// Jumps reports whether the target is known to follow a jump in time.
func (c Clock) Jumps() bool { return c == Auto || c == Offset }

// Roles is one value, which has no name, or a map of roles to values in the order written.
type Roles []Role

// Role is a command or a path for one kind of long-lived process.
type Role struct{ Name, Value string }

// UnmarshalYAML implements yaml.Unmarshaler.
func (r *Roles) UnmarshalYAML(node *yaml.Node) error {
	if node.Kind == yaml.ScalarNode && node.Value != "" {
		*r = Roles{{Value: node.Value}}
		return nil
	}
	if node.Kind != yaml.MappingNode || len(node.Content) == 0 {
		return yamlfile.Errorf(node, "this must be one line of text, or a map of roles to such lines")
	}
	for pair := range slices.Chunk(node.Content, 2) {
		value := yamlfile.Resolve(pair[1])
		if value.Kind != yaml.ScalarNode || value.Value == "" {
			return yamlfile.Errorf(value, "the role %q needs one line of text", pair[0].Value)
		}
		*r = append(*r, Role{pair[0].Value, value.Value})
	}
	return nil
}

// Of returns a role's value.
func (r Roles) Of(name string) string {
	for _, role := range r {
		if role.Name == name {
			return role.Value
		}
	}
	return ""
}
