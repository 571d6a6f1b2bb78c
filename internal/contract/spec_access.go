package contract

import (
	"path"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/retrydrill/retrydrill/internal/yamlfile"
)

// Credential says whether a contract's own routes need one. Its value never matters.
type Credential struct {
	Required bool
	// Field is a parameter that may hold it in place of the Authorization header.
	Field string
}

func (c *Contract) setCredential(node *yaml.Node) error {
	if node.Kind != yaml.MappingNode {
		word, err := yamlfile.Word(node, "credential", "required", "none")
		c.Credential = Credential{Required: word == "required"}
		return err
	}
	var spec struct {
		Field string `yaml:"field"`
	}
	err := yamlfile.Decode(node, &spec)
	c.Credential = Credential{Required: true, Field: spec.Field}
	return err
}

func (c *Contract) setOptionalPrefix(node *yaml.Node) error {
	c.OptionalPrefix = path.Clean(node.Value)
	if !strings.HasPrefix(node.Value, "/") || c.OptionalPrefix == "/" {
		return yamlfile.Errorf(node, "optional_prefix is the start of a path, like /api")
	}
	return nil
}
