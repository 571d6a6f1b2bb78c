package config

import (
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/retrydrill/retrydrill/internal/yamlfile"
)

// MCP says how tool actions reach the target: by a command's stdio, or by Streamable HTTP at a path on DRILL_PORT.
type MCP struct {
	Command string
	Path    string
	Headers map[string]string
}

// IsSet reports whether the target has an MCP server.
func (m *MCP) IsSet() bool { return m.Command != "" || m.Path != "" }

// UnmarshalYAML implements yaml.Unmarshaler.
func (m *MCP) UnmarshalYAML(node *yaml.Node) error {
	if node.Kind == yaml.ScalarNode {
		m.Command = node.Value
		return nil
	}
	var written struct {
		HTTP    string            `yaml:"http"`
		Headers map[string]string `yaml:"headers"`
	}
	if node.Kind != yaml.MappingNode {
		return yamlfile.Errorf(node, "mcp is the command of a server on stdio, or {http: /mcp} for one that start runs")
	}
	if err := yamlfile.Decode(node, &written); err != nil {
		return err
	}
	if !strings.HasPrefix(written.HTTP, "/") {
		return yamlfile.Errorf(node, "mcp needs the server's path under http, such as {http: /mcp}")
	}
	m.Path, m.Headers = written.HTTP, written.Headers
	return nil
}
