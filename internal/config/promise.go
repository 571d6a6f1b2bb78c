package config

import (
	"go.yaml.in/yaml/v3"

	"github.com/retrydrill/retrydrill/internal/history"
	"github.com/retrydrill/retrydrill/internal/yamlfile"
)

// Promise is the config's promise. It is empty when the config states none.
type Promise history.Promise

// UnmarshalYAML implements yaml.Unmarshaler.
func (p *Promise) UnmarshalYAML(node *yaml.Node) error {
	word, err := yamlfile.Word(node, "promise", history.AtMostOnce, history.AtLeastOnce, history.Once)
	*p = Promise(word)
	return err
}

// OnChange is the config's target.on_change. It is empty when the config states none.
type OnChange history.OnChange

// UnmarshalYAML implements yaml.Unmarshaler.
func (c *OnChange) UnmarshalYAML(node *yaml.Node) error {
	word, err := yamlfile.Word(node, "on_change", history.Reject, history.Revise)
	*c = OnChange(word)
	return err
}

// Revises reports whether a known id with other parameters is a new revision.
func (t *Target) Revises() bool { return history.OnChange(t.OnChange) == history.Revise }
