package contract

import (
	"go.yaml.in/yaml/v3"

	"github.com/retrydrill/retrydrill/internal/yamlfile"
)

// IDs is the shape of new objects' ids. The zero IDs is the kind of object, an underscore and 16 digits.
type IDs struct {
	Form IDForm
	// Prefix and Digits, which are hexadecimal, describe a Prefixed id.
	Prefix string
	Digits int
}

// IDForm is a value of `ids`.
type IDForm string

// The forms of id.
const (
	Prefixed  IDForm = "prefixed"
	Number    IDForm = "number"
	UUID      IDForm = "uuid"
	Timestamp IDForm = "timestamp"
	Snowflake IDForm = "snowflake"
	FromKey   IDForm = "key"
)

func (c *Contract) readIDs(node *yaml.Node) (IDs, error) {
	if node.Kind != yaml.MappingNode {
		form, err := yamlfile.Word(node, "form of id", Number, UUID, Timestamp, Snowflake, FromKey)
		if form == FromKey && !c.Key.Exists() {
			err = yamlfile.Errorf(node, "ids cannot be keys, as the destination has none; say where the key goes, like key: {field: id}")
		}
		return IDs{Form: form}, err
	}
	spec := struct {
		Prefix string `yaml:"prefix"`
		Digits int    `yaml:"digits"`
	}{Digits: 16}
	if err := yamlfile.Decode(node, &spec); err != nil {
		return IDs{}, err
	}
	if spec.Digits < 8 || spec.Digits > 64 {
		return IDs{}, yamlfile.Errorf(node, "an id has from 8 to 64 digits, not %d", spec.Digits)
	}
	return IDs{Form: Prefixed, Prefix: spec.Prefix, Digits: spec.Digits}, nil
}

func (c *Contract) setIDs(node *yaml.Node) (err error) {
	c.IDs, err = c.readIDs(node)
	return err
}
