package contract

import (
	"regexp"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/retrydrill/retrydrill/internal/yamlfile"
)

type keySpec struct {
	Header      string   `yaml:"header"`
	Field       string   `yaml:"field"`
	Required    *bool    `yaml:"required"`
	FromContent *bool    `yaml:"from_content"`
	MaxLength   *int     `yaml:"max_length"`
	Methods     []string `yaml:"methods"`
}

var (
	headerName   = regexp.MustCompile(`^[A-Za-z0-9_.-]+$`)
	writeMethods = []string{"POST", "PUT", "PATCH", "DELETE"}
)

func (c *Contract) setKey(node *yaml.Node) error {
	if is(node, "none") {
		c.Key, c.Retention = Key{}, 0
		return nil
	}
	if node.Kind != yaml.MappingNode {
		return yamlfile.Errorf(node, "key must be {header: Name}, {field: a.b} or none")
	}
	var spec keySpec
	if err := yamlfile.Decode(node, &spec); err != nil {
		return err
	}
	k := &c.Key
	if spec.Header != "" || spec.Field != "" {
		// A key in another place is another API's key, which is optional unless its contract says otherwise.
		k.Header, k.Field, k.Required, k.FromContent = spec.Header, spec.Field, false, false
	}
	override(&k.Required, spec.Required)
	override(&k.FromContent, spec.FromContent)
	override(&k.MaxLength, spec.MaxLength)
	for i, method := range spec.Methods {
		var err error
		if spec.Methods[i], err = yamlfile.Choose(method, "method", writeMethods...); err != nil {
			return yamlfile.Errorf(yamlfile.At(node, "methods"), "%w", err)
		}
		k.Methods = spec.Methods
	}
	switch {
	case !k.Exists():
		return yamlfile.Errorf(node, "key needs a header or a field")
	case k.Header != "" && k.Field != "":
		return yamlfile.Errorf(node, "key has both a header and a field; a destination reads it in one place")
	case k.Header != "" && !headerName.MatchString(k.Header):
		return yamlfile.Errorf(yamlfile.At(node, "header"), "%q is not a header's name", k.Header)
	case k.Field != "" && !isPath(k.Field):
		return yamlfile.Errorf(yamlfile.At(node, "field"), "%q is not a field's path; write it like request_id or meta.key", k.Field)
	case k.Required && spec.FromContent != nil && k.FromContent:
		return yamlfile.Errorf(node, "a key that is required is never missing, so it cannot come from_content")
	case spec.MaxLength != nil && k.MaxLength < 1:
		return yamlfile.Errorf(yamlfile.At(node, "max_length"), "max_length must be at least 1")
	}
	return nil
}

func override[T any](value, with *T) {
	if with != nil {
		*value = *with
	}
}

func (c *Contract) setScope(node *yaml.Node) error {
	parts, err := words(node)
	if err != nil {
		return err
	}
	if node.Kind == yaml.ScalarNode {
		// A lone word is checked, so that a typo is not taken for a parameter's name.
		if _, err := yamlfile.Word(node, "scope", "account", "endpoint"); err != nil {
			return yamlfile.Errorf(node, "scope must be account, endpoint, or a list of parameters and headers such as [account, %s]", node.Value)
		}
	}
	c.Key.PerEndpoint, c.Key.Per = false, nil
	for _, part := range parts {
		switch strings.ToLower(part) {
		case "account":
		case "endpoint":
			c.Key.PerEndpoint = true
		default:
			c.Key.Per = append(c.Key.Per, part)
		}
	}
	return nil
}
