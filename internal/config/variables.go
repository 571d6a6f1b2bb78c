package config

import (
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/retrydrill/retrydrill/internal/yamlfile"
)

// Variables are a worker's environment.
type Variables map[string]string

var (
	variable     = regexp.MustCompile(`\$?\$\{(\w+)\}`)
	variableName = regexp.MustCompile(`^[^=\s\x00]+$`)
	notInName    = regexp.MustCompile(`[^A-Z0-9]`)
)

// Expand replaces each ${NAME}, once, by its value passed through escape if that is not nil. $${NAME} gives ${NAME}.
func (v Variables) Expand(text string, escape func(string) string) string {
	return variable.ReplaceAllStringFunc(text, func(reference string) string {
		if strings.HasPrefix(reference, "$$") {
			return reference[1:]
		}
		value := v[reference[2:len(reference)-1]]
		if escape != nil {
			return escape(value)
		}
		return value
	})
}

// Variable spells a name as the end of a variable's: DRILL_URL and stripe-v1 give DRILL_URL_STRIPE_V1.
func Variable(prefix, name string) string {
	return prefix + "_" + notInName.ReplaceAllString(strings.ToUpper(name), "_")
}

// Inherited lists what workers get from the caller without pass_env: enough to find programs, and no credentials.
func Inherited() []string {
	return []string{
		"PATH", "HOME", "USER", "LANG", "LC_ALL", "TZ", "TMPDIR",
		"GOROOT", "GOPATH", "GOCACHE", "GOMODCACHE", "GOFLAGS", "GOTOOLCHAIN",
		"JAVA_HOME", "PYENV_ROOT", "PYENV_VERSION", "VIRTUAL_ENV", "CARGO_HOME", "RUSTUP_HOME",
	}
}

// ofOperation lists the variables that come with an operation.
var ofOperation = []string{
	"DRILL_OP", "DRILL_TENANT", "DRILL_AMOUNT", "DRILL_TEXT", "DRILL_NAME", "DRILL_EMAIL", "DRILL_PHONE", "DRILL_DELIVERY",
}

// checkVariables refuses a ${NAME} that nothing sets: left empty, it could send a client to its real host.
func (c *Config) checkVariables(root *yaml.Node) error {
	target := yamlfile.At(root, "target")
	known := []string{
		"DRILL_API_KEY", "DRILL_STATE_DIR", "DRILL_WORKER", "DRILL_PORT", "DRILL_WEBHOOK_SECRET",
		"DRILL_CLOCK_FILE", "DRILL_RETENTION_SECONDS",
	}
	known = append(known, ofOperation...)
	if len(c.Contracts) > 0 {
		known = append(known, "DRILL_URL", "DRILL_SHARED_URL", "DRILL_TLS_URL")
	}
	for _, p := range c.Protocols() {
		known = append(known, p.Variables...)
	}
	if c.Target.hasDatabase() {
		known = append(known, slices.Sorted(maps.Keys(DatabaseVariables(&url.URL{})))...)
	}
	known = append(known, c.Target.Services.variables()...)
	for _, contract := range c.Contracts {
		known = append(known, Variable("DRILL_URL", contract.Name()))
	}
	for _, role := range c.Target.Start {
		if role.Name != "" {
			known = append(known, Variable("DRILL_PORT", role.Name))
		}
	}
	for _, name := range slices.Sorted(maps.Keys(c.Operation.Params)) {
		spelt := Variable("DRILL_PARAM", name)
		if slices.Contains(known, spelt) {
			return yamlfile.Errorf(yamlfile.At(root, "operation", "params", name), "two parameters would both be %s", spelt)
		}
		known = append(known, spelt)
	}
	own := slices.Sorted(maps.Keys(c.Target.Env))
	for key, names := range map[string][]string{"env": own, "pass_env": c.Target.PassEnv} {
		if i := slices.IndexFunc(names, func(name string) bool { return !variableName.MatchString(name) }); i >= 0 {
			return yamlfile.Errorf(yamlfile.At(target, key), "%q under %s is not the name of a variable", names[i], key)
		}
	}
	known = slices.Concat(known, c.Target.PassEnv, Inherited())
	captured, err := c.Target.checkPrepare(target, slices.Concat(known, own))
	if err != nil {
		return err
	}
	prepared := slices.Concat(known, own, captured)
	captured = append(captured, c.Target.Deliver.Captures.variables()...)
	known = append(known, captured...)
	if c.Target.Env != nil {
		if err := checkReferences(yamlfile.At(target, "env"), known); err != nil {
			return err
		}
	}
	for key, action := range c.Target.Actions {
		if action.Command != "" || key == "prepare" {
			continue
		}
		set := slices.Concat(known, own)
		switch {
		case key == "deliver":
			set = prepared
		case key == "recover" && c.Target.RecoversEach():
			set = slices.DeleteFunc(set, func(name string) bool { return name == "DRILL_DELIVERY" })
		case key == "recover" || key == "idle":
			set = slices.DeleteFunc(set, func(name string) bool { return slices.Contains(ofOperation, name) || slices.Contains(captured, name) })
		}
		if err := checkReferences(yamlfile.At(target, key), set); err != nil {
			return err
		}
	}
	if c.Target.MCP.Headers != nil {
		ofWorker := slices.DeleteFunc(slices.Concat(known, own), func(name string) bool {
			return slices.Contains(ofOperation, name) || slices.Contains(captured, name)
		})
		if err := checkReferences(yamlfile.At(target, "mcp"), ofWorker); err != nil {
			return err
		}
	}
	if err := c.Target.Webhook.checkReferences(target, slices.Concat(known, own), captured); err != nil {
		return err
	}
	for _, p := range c.Protocols().At(TopLevel) {
		if err := checkReferences(yamlfile.At(root, p.Key), prepared); err != nil {
			return err
		}
	}
	return c.Effects.checkReferences(slices.Concat(known, own))
}

func checkReferences(node *yaml.Node, known []string) error {
	node = yamlfile.Resolve(node)
	for _, match := range variable.FindAllStringSubmatch(node.Value, -1) {
		if strings.HasPrefix(match[0], "$$") || slices.Contains(known, match[1]) {
			continue
		}
		if strings.HasPrefix(match[1], "DRILL_CAPTURE_") {
			return yamlfile.Errorf(node, "${%s} would be empty here: an earlier action must capture it, under prepare or as deliver. "+
				"The idle action has no captures, and recover has them only if it names one of deliver's", match[1])
		}
		if match[1] == "DRILL_DELIVERY" {
			return yamlfile.Errorf(node, "${DRILL_DELIVERY} would be empty here: only deliver has it")
		}
		if slices.Contains(ofOperation, match[1]) {
			return yamlfile.Errorf(node, "${%s} would be empty here: only deliver and status are about one operation", match[1])
		}
		return yamlfile.Errorf(node, "nothing sets ${%s}; did you mean ${%s}? To take it from your shell, list it under pass_env",
			match[1], yamlfile.Nearest(match[1], known))
	}
	for _, child := range node.Content {
		if err := checkReferences(child, known); err != nil {
			return err
		}
	}
	return nil
}
