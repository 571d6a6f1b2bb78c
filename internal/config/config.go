// Package config reads retrydrill.yaml.
package config

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"path/filepath"
	"time"

	"go.yaml.in/yaml/v3"

	"github.com/retrydrill/retrydrill/internal/fake"
	"github.com/retrydrill/retrydrill/internal/yamlfile"
)

// Version is the format version of configs.
const Version = 1

// Config is what a checked config file says of one operation, with its defaults filled in.
type Config struct {
	Version     int        `yaml:"version"`
	Destination yaml.Node  `yaml:"destination"`
	Build       string     `yaml:"build"`
	Target      Target     `yaml:"target"`
	Effects     Effects    `yaml:"effects"`
	Expect      Expect     `yaml:"expect"`
	Matters     FieldLists `yaml:"matters"`
	Ignore      FieldLists `yaml:"ignore"`
	Promise     Promise    `yaml:"promise"`
	Timeouts    Timeouts   `yaml:"timeouts"`
	MaxAttempts int        `yaml:"max_attempts"`
	Operation   struct {
		Params map[string]string `yaml:"params"`
	} `yaml:"operation"`
	Operations yaml.Node `yaml:"operations"`
	Baseline   string    `yaml:"baseline"`
	Waive      []Waiver  `yaml:"waive"`
	PlanPaths  []string  `yaml:"plans"`
	Sections   Sections  `yaml:",inline"`

	// Name is that of the operation under operations which the Config is for. It is empty if the file has none.
	Name string `yaml:"-"`
	// Path is the file as the user named it, and Dir its folder as an absolute path.
	Path      string           `yaml:"-"`
	Dir       string           `yaml:"-"`
	Contracts []*fake.Contract `yaml:"-"`
	Plans     []Plan           `yaml:"-"`
	// Model is the script that a protocol has read for an agent, or nil.
	Model *Model `yaml:"-"`
	// Digest changes with the meaning of the config, its contracts and its plans.
	Digest string `yaml:"-"`

	// served has the keys of the protocols that are destinations. Contracts has the other destinations.
	served []string
}

func defaults() Config {
	return Config{MaxAttempts: 30, Timeouts: defaultTimeouts, Target: Target{Clock: Auto}}
}

// Load is LoadAll for the first operation alone.
func Load(path string) (*Config, error) {
	all, err := LoadAll(path)
	if err != nil {
		return nil, err
	}
	return all[0], nil
}

// LoadAll reads and checks a config file, and the contracts and plans that it names. It returns a Config for each operation.
func LoadAll(path string) (all []*Config, err error) {
	root, err := yamlfile.Read(path)
	var operations []operationRoot
	if err == nil {
		err = yamlfile.CheckVersion(root, "configs", Version)
	}
	if err == nil {
		operations, err = splitOperations(root)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	for _, op := range operations {
		c := defaults()
		c.Path, c.Name = path, op.name
		if err := c.load(op.root); err != nil {
			return nil, fmt.Errorf("%s: %w", path, c.Blame(err))
		}
		all = append(all, &c)
	}
	return all, nil
}

func (c *Config) load(root *yaml.Node) (err error) {
	switch err := yamlfile.Decode(root, c); {
	case err != nil:
		return err
	case c.Version != Version:
		return yamlfile.Errorf(root, "a config starts with \"version: %d\"", Version)
	case c.Destination.IsZero():
		return yamlfile.Errorf(root, "destination is missing; name one of those that \"retrydrill list\" shows")
	case c.MaxAttempts < 1:
		return yamlfile.Errorf(yamlfile.At(root, "max_attempts"), "max_attempts must be at least 1")
	}
	if c.Dir, err = filepath.Abs(filepath.Dir(c.Path)); err != nil {
		return err
	}
	if err := cmp.Or(c.checkServicesCounted(), c.loadDestinations(root)); err != nil {
		return err
	}
	if err := c.Target.check(yamlfile.At(root, "target")); err != nil {
		return err
	}
	return cmp.Or(
		c.readSections(root),
		c.checkVariables(root),
		c.checkEffects(),
		c.checkServiceNames(),
		c.Expect.check(c.Kinds()),
		c.checkUndoing(),
		c.checkFieldLists(),
		c.loadPlans(yamlfile.At(root, "plans")),
		c.digest(root),
	)
}

func (c *Config) digest(root *yaml.Node) error {
	var meaning any // whatever the file holds, without its comments and layout
	if err := root.Decode(&meaning); err != nil {
		return err
	}
	hash := sha256.New()
	fmt.Fprint(hash, meaning)
	for _, contract := range c.Contracts {
		hash.Write(contract.Source())
	}
	for _, p := range c.Plans {
		text, err := p.YAML()
		if err != nil {
			return err
		}
		hash.Write(text)
	}
	c.Digest = fmt.Sprintf("%x", hash.Sum(nil)[:8])
	return nil
}

// Retention returns the shortest life of a key at any destination, or 0 if none expire.
func (c *Config) Retention() time.Duration {
	var shortest time.Duration
	for _, contract := range c.Contracts {
		if life := contract.Facts().KeyLife(); life > 0 && (shortest == 0 || life < shortest) {
			shortest = life
		}
	}
	return shortest
}

// Lease returns how long the target may honour a dead worker's lock.
func (c *Config) Lease() time.Duration {
	return cmp.Or(time.Duration(c.Target.Lease), min(time.Hour, cmp.Or(c.Retention()/2, time.Hour)))
}

// Reviews reports whether the config names claim.attempts or claim.evidence, and so asks for a status that an operator can work from.
func (c *Config) Reviews() bool {
	return c.Target.Claim.Attempts != "" || c.Target.Claim.Evidence != ""
}
