package config

import (
	"encoding/json"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/retrydrill/retrydrill/internal/yamlfile"
)

// Action is a way to ask something of the target: a command, an HTTP request, a tool call or a query.
type Action struct {
	Command      string
	Method, Path string
	Tool         string
	SQL          string
	Headers      map[string]string
	Captures     Captures
	form         map[string]string
	// body is JSON text whose strings may hold variables.
	body string
}

var requestLine = regexp.MustCompile(`^([A-Za-z]+)\s+(/\S*)$`)

// UnmarshalYAML implements yaml.Unmarshaler.
func (a *Action) UnmarshalYAML(node *yaml.Node) error {
	const forms = "an action is a command, or a map with one of http, tool, sql and command"
	if node.Kind == yaml.ScalarNode && strings.TrimSpace(node.Value) != "" {
		a.Command = node.Value
		return nil
	}
	if node.Kind != yaml.MappingNode {
		return yamlfile.Errorf(node, forms)
	}
	var written struct {
		HTTP    string            `yaml:"http"`
		Tool    string            `yaml:"tool"`
		SQL     string            `yaml:"sql"`
		Command string            `yaml:"command"`
		Headers map[string]string `yaml:"headers"`
		Form    map[string]string `yaml:"form"`
		Capture Captures          `yaml:"capture"`
		JSON    yaml.Node         `yaml:"json"`
	}
	if err := yamlfile.Decode(node, &written); err != nil {
		return err
	}
	kinds := slices.DeleteFunc([]string{written.HTTP, written.Tool, written.SQL, strings.TrimSpace(written.Command)}, func(s string) bool { return s == "" })
	hasJSON := written.JSON.ShortTag() != "!!null"
	line := requestLine.FindStringSubmatch(strings.TrimSpace(written.HTTP))
	switch {
	case len(kinds) != 1:
		return yamlfile.Errorf(node, forms)
	case written.HTTP != "" && line == nil:
		return yamlfile.Errorf(yamlfile.At(node, "http"), "http must be a method and a path, such as \"POST /orders\"")
	case written.Headers != nil && written.HTTP == "":
		return yamlfile.Errorf(yamlfile.At(node, "headers"), "headers belong to an http action")
	case written.Form != nil && written.HTTP == "":
		return yamlfile.Errorf(yamlfile.At(node, "form"), "form belongs to an http action")
	case written.Form != nil && hasJSON:
		return yamlfile.Errorf(yamlfile.At(node, "form"), "a request has one body: json or form")
	case hasJSON && written.HTTP+written.Tool == "":
		return yamlfile.Errorf(yamlfile.At(node, "json"), "json belongs to an http or a tool action")
	}
	*a = Action{
		Command: strings.TrimSpace(written.Command), Tool: written.Tool, SQL: written.SQL,
		Headers: written.Headers, Captures: written.Capture, form: written.Form,
	}
	if line != nil {
		a.Method, a.Path = strings.ToUpper(line[1]), line[2]
	}
	if hasJSON {
		body, err := asJSON(&written.JSON)
		a.body = string(body)
		return err
	}
	return nil
}

// asJSON keeps what was written: 1.10 stays that number, and what JSON has no type for, such as 007 or a date, is text.
func asJSON(node *yaml.Node) (text json.RawMessage, err error) {
	switch node = yamlfile.Resolve(node); {
	case node.Kind == yaml.MappingNode:
		var written map[string]yaml.Node
		if err := yamlfile.Decode(node, &written); err != nil {
			return nil, err
		}
		fields := map[string]json.RawMessage{}
		for name, value := range written {
			if fields[name], err = asJSON(&value); err != nil {
				return nil, err
			}
		}
		return json.Marshal(fields)
	case node.Kind == yaml.SequenceNode:
		items := make([]json.RawMessage, len(node.Content))
		for i, item := range node.Content {
			if items[i], err = asJSON(item); err != nil {
				return nil, err
			}
		}
		return json.Marshal(items)
	case node.ShortTag() == "!!null":
		return json.RawMessage("null"), nil
	case node.ShortTag() == "!!bool":
		return json.RawMessage(strings.ToLower(node.Value)), nil
	case node.ShortTag() != "!!str" && json.Valid([]byte(node.Value)):
		return json.RawMessage(node.Value), nil
	}
	return json.Marshal(node.Value)
}

// String names the action in messages.
func (a *Action) String() string {
	switch {
	case a.Method != "":
		return a.Method + " " + a.Path
	case a.Tool != "":
		return "tool " + a.Tool
	}
	return strings.TrimSpace(a.Command + a.SQL)
}

// URL returns the path and query, with each variable escaped for the part that it stands in.
func (a *Action) URL(v Variables) string {
	path, query, hasQuery := strings.Cut(a.Path, "?")
	path = v.Expand(path, url.PathEscape)
	if hasQuery {
		path += "?" + v.Expand(query, url.QueryEscape)
	}
	return path
}

// Form returns the encoded form, and whether the action has one.
func (a *Action) Form(v Variables) (body []byte, has bool) {
	fields := url.Values{}
	for name, value := range a.form {
		fields.Set(v.Expand(name, nil), v.Expand(value, nil))
	}
	return []byte(fields.Encode()), a.form != nil
}

// JSON returns the body or the tool's arguments, or nil if there are none.
// A value that is just DRILL_AMOUNT, or one of the variables in numbers, becomes a number.
func (a *Action) JSON(v Variables, numbers ...string) []byte {
	if a.body == "" {
		return nil
	}
	body := wholeVariable.ReplaceAllStringFunc(a.body, func(whole string) string {
		parts := wholeVariable.FindStringSubmatch(whole)
		before, name := parts[1], parts[2]
		if v[name] == "" || (name != "DRILL_AMOUNT" && !slices.Contains(numbers, name)) {
			return whole
		}
		return before + v[name]
	})
	return []byte(v.Expand(body, func(value string) string {
		quoted, _ := json.Marshal(value) // a string always encodes
		return string(quoted[1 : len(quoted)-1])
	}))
}

// A quote inside a JSON string follows a backslash, so this matches whole strings only.
var wholeVariable = regexp.MustCompile(`(^|[:,\[])"\$\{(\w+)\}"`)

// sqlPart is a quoted string, a comment, or a variable outside these.
var sqlPart = regexp.MustCompile(`'(?:[^']|'')*'|--.*|/\*(?s:.*?)\*/|` + variable.String())

// Query returns the SQL with a bound parameter for each variable, also for one inside quotes.
// Placeholder spells the nth parameter, from 1.
func (a *Action) Query(v Variables, placeholder func(n int) string) (sql string, args []string) {
	bind := func(value string) string {
		args = append(args, value)
		return placeholder(len(args))
	}
	sql = sqlPart.ReplaceAllStringFunc(a.SQL, func(part string) string {
		switch {
		case part[0] == '$':
			return v.Expand(part, bind)
		case part[0] == '\'' && variable.MatchString(part):
			return bind(v.Expand(strings.ReplaceAll(part[1:len(part)-1], "''", "'"), nil))
		}
		return part
	})
	return sql, args
}
