package config

import (
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/retrydrill/retrydrill/internal/yamlfile"
)

const onlyInPrepare = "capture belongs to target.deliver or to an action under target.prepare"

// checkPrepare refuses a variable that an action under prepare does not have yet, and returns those that they all capture.
func (t *Target) checkPrepare(target *yaml.Node, known []string) (captured []string, _ error) {
	known = slices.DeleteFunc(slices.Clone(known), func(name string) bool { return name == "DRILL_DELIVERY" })
	for i, action := range t.Prepare {
		node := yamlfile.At(target, "prepare").Content[i]
		if action.Command == "" {
			if err := checkReferences(node, slices.Concat(known, captured)); err != nil {
				return nil, err
			}
		}
		if err := action.checkCaptures(node); err != nil {
			return nil, err
		}
		captured = append(captured, action.Captures.variables()...)
	}
	return captured, nil
}

// ParamsOnlyInPrepare reports whether a delivery with changed parameters might not show the target the change.
// A command may read any variable: under prepare it is taken to, and as deliver only if its text says so.
func (t *Target) ParamsOnlyInPrepare() bool {
	delivers := func(variable string) bool { return t.Deliver.Names(t.carriers(variable)...) }
	prepares := func(variable string) bool {
		return slices.ContainsFunc(t.Prepare, func(a *Action) bool { return a.Command != "" || a.Names(t.carriers(variable)...) })
	}
	return !delivers("DRILL_AMOUNT") && (prepares("DRILL_AMOUNT") || (prepares("DRILL_TEXT") && !delivers("DRILL_TEXT")))
}

// carriers returns a variable, and the references to those under env that hold it.
func (t *Target) carriers(variable string) []string {
	names := []string{variable}
	for name, value := range t.Env {
		if strings.Contains(value, variable) {
			names = append(names, "$"+name, "${"+name+"}")
		}
	}
	return names
}

var credentialName = regexp.MustCompile(`(?i)token|secret|passw|session|[cx]srf|jwt|bearer|cookie|api[-_]?key|authorization|(^|[^a-z])auth([^a-z]|$)`)

// IsCredential reports whether a capture is named like a credential, comes from such a place, or is sent in such a header.
func (t *Target) IsCredential(c Capture) bool {
	for _, action := range t.Actions {
		for name, value := range action.Headers {
			if credentialName.MatchString(name) && strings.Contains(value, "${"+c.Variable()+"}") {
				return true
			}
		}
	}
	return c.Cookie != "" || credentialName.MatchString(c.Name+" "+c.Path+" "+c.Header)
}
