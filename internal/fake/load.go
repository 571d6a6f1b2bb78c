package fake

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/retrydrill/retrydrill/internal/contract"
	"github.com/retrydrill/retrydrill/internal/yamlfile"
)

// maxDestinations keeps the start of a trial quick.
const maxDestinations = 50

// Load reads a config's `destination`: a name, the path of a contract file relative to dir, an inline
// contract, or a list of these. Errors start with a line, or with a contract's own file and its line.
func Load(node *yaml.Node, dir string) ([]*Contract, error) {
	node = yamlfile.Resolve(node)
	items := []*yaml.Node{node}
	if node.Kind == yaml.SequenceNode {
		items = node.Content
	}
	if len(items) == 0 {
		return nil, yamlfile.Errorf(node, "the list of destinations is empty")
	}
	if len(items) > maxDestinations {
		return nil, yamlfile.Errorf(node, "there are %d destinations, and the limit is %d", len(items), maxDestinations)
	}
	var contracts []*Contract
	taken := map[string]bool{}
	for _, item := range items {
		c, err := loadOne(yamlfile.Resolve(item), dir)
		if err != nil {
			return nil, err
		}
		variable := strings.ToUpper(strings.ReplaceAll(c.terms.Name, "-", "_"))
		if taken[variable] {
			return nil, yamlfile.Errorf(item, "two destinations are called %q; give each its own, as in {name: other, like: ietf}", c.terms.Name)
		}
		taken[variable] = true
		contracts = append(contracts, c)
	}
	return contracts, nil
}

func loadOne(node *yaml.Node, dir string) (*Contract, error) {
	switch {
	case node.Kind == yaml.MappingNode:
		return loadContract(node, "", dir)
	case node.Kind != yaml.ScalarNode || node.Value == "":
		return nil, yamlfile.Errorf(node, "a destination is a name (%s), a contract or the path of a contract file", strings.Join(Names(), ", "))
	case strings.ContainsAny(node.Value, "./"):
		return loadFile(node, dir)
	}
	c, err := Builtin(node.Value)
	if err != nil {
		return nil, yamlfile.Errorf(node, "%w", err)
	}
	return c, nil
}

func loadFile(at *yaml.Node, dir string) (*Contract, error) {
	path := at.Value
	if !filepath.IsAbs(path) {
		path = filepath.Join(dir, path)
	}
	var node *yaml.Node
	source, err := yamlfile.ReadText(path) // once, since it may be a pipe
	if err == nil {
		node, err = yamlfile.Parse(source)
	}
	if err != nil {
		return nil, yamlfile.Errorf(at, "contract file %s: %w", at.Value, err)
	}
	// A contract that was cut from a config often keeps its heading.
	if len(node.Content) == 2 && node.Content[0].Value == "destination" {
		node = node.Content[1]
	}
	stem := strings.TrimSuffix(filepath.Base(path), filepath.Ext(path))
	c, err := loadContract(node, contract.NameFrom(stem), filepath.Dir(path))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", at.Value, err)
	}
	c.source, c.file = source, at.Value
	return c, nil
}

// inFile says which file an error's line is in, if that is not the config.
func (c *Contract) inFile(err error) error {
	if c.file == "" {
		return err
	}
	return fmt.Errorf("%s: %w", c.file, err)
}

// loadContract lays a user's contract over the one it is like. Name is what to call it unless it says.
func loadContract(node *yaml.Node, name, dir string) (*Contract, error) {
	t, err := contract.Read(node, name, dir, termsOf)
	if err != nil {
		return nil, err
	}
	like, err := Builtin(t.Like)
	if err != nil {
		return nil, err
	}
	c := newContract(t, like.dialect)
	c.translator = like.translator
	if err := c.checkExisting(); err != nil {
		return nil, err
	}
	return c, nil
}

func termsOf(name string) (contract.Contract, error) {
	if strings.EqualFold(name, SMTP) {
		return contract.Contract{}, errors.New("the mail server has no contract to change; write destination: smtp")
	}
	c, err := Builtin(name)
	if err != nil {
		return contract.Contract{}, err
	}
	return c.terms, nil
}
