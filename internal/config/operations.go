package config

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/retrydrill/retrydrill/internal/yamlfile"
)

const maxOperations = 100

// operationKeys is what may stand under a name in operations. The values are checked once they are in their places.
type operationKeys struct {
	Deliver      yaml.Node `yaml:"deliver"`
	Prepare      yaml.Node `yaml:"prepare"`
	Status       yaml.Node `yaml:"status"`
	Recover      yaml.Node `yaml:"recover"`
	Idle         yaml.Node `yaml:"idle"`
	Webhook      yaml.Node `yaml:"webhook"`
	Claim        yaml.Node `yaml:"claim"`
	OnChange     yaml.Node `yaml:"on_change"`
	Tenants      yaml.Node `yaml:"tenants"`
	Lease        yaml.Node `yaml:"lease"`
	RetryHorizon yaml.Node `yaml:"retry_horizon"`
	Params       yaml.Node `yaml:"params"`
	Effects      yaml.Node `yaml:"effects"`
	Expect       yaml.Node `yaml:"expect"`
	Matters      yaml.Node `yaml:"matters"`
	Ignore       yaml.Node `yaml:"ignore"`
	Promise      yaml.Node `yaml:"promise"`
	MaxAttempts  yaml.Node `yaml:"max_attempts"`
	Plans        yaml.Node `yaml:"plans"`
	Sections     Sections  `yaml:",inline"`
}

// layOver returns the config that has the operation's keys in their usual places. A value replaces the shared one,
// except that the maps by kind, and params, are joined entry by entry.
func (k *operationKeys) layOver(root *yaml.Node) *yaml.Node {
	for key, value := range map[string]*yaml.Node{
		"deliver": &k.Deliver, "prepare": &k.Prepare, "status": &k.Status, "recover": &k.Recover, "idle": &k.Idle, "webhook": &k.Webhook,
		"claim": &k.Claim, "on_change": &k.OnChange, "tenants": &k.Tenants, "lease": &k.Lease, "retry_horizon": &k.RetryHorizon,
	} {
		root = yamlfile.With(root, value, "target", key)
	}
	for key, value := range map[string]*yaml.Node{"promise": &k.Promise, "max_attempts": &k.MaxAttempts, "plans": &k.Plans} {
		root = yamlfile.With(root, value, key)
	}
	for key, value := range k.Sections {
		root = yamlfile.With(root, &value, key)
	}
	for key, value := range map[string]*yaml.Node{"effects": &k.Effects, "expect": &k.Expect, "matters": &k.Matters, "ignore": &k.Ignore} {
		root = yamlfile.Joined(root, value, key)
	}
	return yamlfile.Joined(root, &k.Params, "operation", "params")
}

// operationRoot is a config file as it holds for one operation.
type operationRoot struct {
	name string
	root *yaml.Node
}

func splitOperations(root *yaml.Node) (all []operationRoot, _ error) {
	shared := defaults()
	if err := yamlfile.Decode(root, &shared); err != nil {
		return nil, err
	}
	node := yamlfile.Resolve(&shared.Operations)
	switch {
	case node.IsZero():
		return []operationRoot{{root: root}}, nil
	case node.Kind != yaml.MappingNode || len(node.Content) == 0:
		return nil, yamlfile.Errorf(node, "operations must map names to what differs between them, such as {refund: {deliver: ./refund}}")
	case len(node.Content) > 2*maxOperations:
		return nil, yamlfile.Errorf(node, "there are %d operations; the limit is %d", len(node.Content)/2, maxOperations)
	}
	for pair := range slices.Chunk(node.Content, 2) {
		name, keys := pair[0].Value, operationKeys{}
		switch {
		case !kindName.MatchString(name):
			return nil, yamlfile.Errorf(pair[0], "%q is not a name for an operation; start with a letter, and use letters, digits, - and _", name)
		case slices.ContainsFunc(all, func(other operationRoot) bool { return strings.EqualFold(other.name, name) }):
			return nil, yamlfile.Errorf(pair[0], "%s is under operations twice, since letter case does not tell names apart", name)
		case yamlfile.Resolve(pair[1]).Kind != yaml.MappingNode:
			return nil, yamlfile.Errorf(pair[0], "the operation %s must be a map, such as {deliver: ./%[1]s}", name)
		}
		if err := yamlfile.Decode(pair[1], &keys); err != nil {
			return nil, err
		}
		if keys.Deliver.IsZero() && shared.Target.Deliver == nil {
			return nil, yamlfile.Errorf(pair[0], "the operation %s needs deliver: the command, http or tool action that hands it over", name)
		}
		all = append(all, operationRoot{name, keys.layOver(root)})
	}
	return all, nil
}

// Blame adds the operation's name to an error, if it has one.
func (c *Config) Blame(err error) error {
	if err == nil || c.Name == "" {
		return err
	}
	return fmt.Errorf("operation %s: %w", c.Name, err)
}

// BaselinePath returns where the config's baseline is, or nothing.
func (c *Config) BaselinePath() string {
	if c.Baseline == "" || filepath.IsAbs(c.Baseline) {
		return c.Baseline
	}
	return filepath.Join(filepath.Dir(c.Path), c.Baseline)
}
