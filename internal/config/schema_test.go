package config

import (
	"bytes"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/tidwall/gjson"
	"go.yaml.in/yaml/v3"
)

// validator returns a function that checks YAML text against a part of the schema, such as "#".
func validator(t *testing.T, part string) func(text []byte) error {
	t.Helper()
	document, err := jsonschema.UnmarshalJSON(bytes.NewReader(Schema()))
	if err != nil {
		t.Fatal(err)
	}
	compiler := jsonschema.NewCompiler()
	if err := compiler.AddResource("config.json", document); err != nil {
		t.Fatal(err)
	}
	schema, err := compiler.Compile("config.json" + part)
	if err != nil {
		t.Fatal(err)
	}
	return func(text []byte) error {
		var root yaml.Node
		var value any
		if err := yaml.Unmarshal(text, &root); err != nil {
			t.Fatal(err)
		}
		quoteKeys(&root)
		if err := root.Decode(&value); err != nil {
			t.Fatal(err)
		}
		return schema.Validate(value)
	}
}

// quoteKeys makes texts of the keys that are numbers, as an editor does before it applies a schema.
func quoteKeys(node *yaml.Node) {
	for i, inner := range node.Content {
		if node.Kind == yaml.MappingNode && i%2 == 0 && inner.ShortTag() == "!!int" {
			inner.Tag = "!!str"
		}
		quoteKeys(inner)
	}
}

func TestSchemaAcceptsTheExamples(t *testing.T) {
	validConfig, validContract := validator(t, "#"), validator(t, "#/definitions/contract")
	configs := 0
	for _, root := range []string{"../../examples", stored} {
		err := filepath.WalkDir(root, func(path string, _ fs.DirEntry, err error) error {
			if err != nil || filepath.Ext(path) != ".yaml" {
				return err
			}
			text, err := os.ReadFile(path)
			var problem error
			switch {
			case regexp.MustCompile(`(?m)^target:`).Match(text):
				configs++
				if _, problem = Load(path); problem == nil {
					problem = validConfig(text)
				}
			case regexp.MustCompile(`(?m)^routes:`).Match(text):
				problem = validContract(text)
			}
			if problem != nil {
				t.Errorf("%s: %v", path, problem)
			}
			return err
		})
		if err != nil {
			t.Fatal(err)
		}
	}
	if configs < 10 {
		t.Errorf("found only %d configs", configs)
	}
}

func TestSchemaRejectsMisshapenConfigs(t *testing.T) {
	valid := validator(t, "#")
	if err := valid([]byte(least)); err != nil {
		t.Fatal(err)
	}
	for _, row := range misshapen {
		if valid([]byte(row[0])) == nil {
			t.Errorf("the schema accepts:\n%s", row[0])
		}
	}
}

// probes maps each list of keys or words in the schema to a config that has a wrong one in that place.
// The refusal then lists those that the loader knows.
var probes = map[string]string{
	"properties":                                    least + "zzz: 1",
	"definitions.target.properties":                 least + "  zzz: 1",
	"definitions.target.properties.clock.enum":      least + "  clock: zzz",
	"definitions.target.properties.on_change.enum":  least + "  on_change: zzz",
	"properties.promise.enum":                       least + "promise: zzz",
	"definitions.request.properties":                least + "  status: {zzz: 1}",
	"definitions.capture.properties":                least + "  prepare: [{command: a, capture: {b: {zzz: 1}}}]",
	"definitions.claim.properties":                  least + "  claim: {zzz: 1}",
	"definitions.statePattern.properties":           least + "  claim: {state: {zzz: 1}}",
	"definitions.state.enum":                        least + "  claim: {states: {a: zzz}}",
	"definitions.bounds.properties":                 least + "expect: {payment: {zzz: 1}}",
	"definitions.model.properties":                  least + "model: {zzz: 1}",
	"definitions.turn.properties":                   least + "model: {turns: [{zzz: 1}]}",
	"definitions.mcp.properties":                    least + "  mcp: {zzz: 1}",
	"definitions.timeouts.properties":               least + "timeouts: {zzz: 1}",
	"definitions.operation.properties":              least + "operation: {zzz: 1}",
	"definitions.namedOperation.properties":         least + "operations: {a: {zzz: 1}}",
	"definitions.waiver.properties":                 least + "waive: [{zzz: 1}]",
	"definitions.builtin.enum":                      withDestination("zzz"),
	"definitions.contract.properties":               withDestination("{zzz: 1}"),
	"definitions.contract.properties.webhooks.enum": withDestination("{webhooks: zzz}"),
	"definitions.key.properties":                    withDestination("{key: {zzz: 1}}"),
	"definitions.method.enum":                       withDestination("{key: {methods: [zzz]}}"),
	"definitions.stored.enum":                       withDestination("{stores: zzz}"),
	"definitions.replay.properties":                 withDestination("{replay: {zzz: 1}}"),
	"definitions.answer.properties":                 withDestination("{decline: {zzz: 1}}"),
	"definitions.errors.properties":                 withDestination("{errors: {zzz: 1}}"),
	"definitions.reason.enum":                       withDestination("{errors: {respond: a, codes: {zzz: 1}}}"),
	"definitions.paging.properties":                 withDestination("{routes: [{list: GET /a, paging: {zzz: 1}}]}"),
	"definitions.filter.properties":                 withDestination("{routes: [{list: GET /a, filters: {a: {zzz: 1}}}]}"),
	"definitions.filter.properties.is.enum":         withDestination("{routes: [{list: GET /a, filters: {a: {is: zzz}}}]}"),
	"definitions.route.properties.role.enum":        withDestination("{routes: [{create: POST /a, effect: a, role: zzz}]}"),
	"definitions.undo.properties":                   least + "expect: {refund: {undoes: {zzz: 1}}}",
	"definitions.route.properties":                  withDestination("{routes: [{zzz: 1}]}"),
}

func TestSchemaHasTheLoadersKeysAndWords(t *testing.T) {
	for path, probe := range probes {
		_, err := load(t, probe)
		if err == nil {
			t.Fatalf("this loads:\n%s", probe)
		}
		_, valid, _ := strings.Cut(err.Error(), "(valid: ")
		valid, _, _ = strings.Cut(valid, ")")
		part := gjson.GetBytes(Schema(), path)
		listed := slices.Collect(maps.Keys(part.Map()))
		if part.IsArray() {
			for _, word := range part.Array() {
				listed = append(listed, word.String())
			}
		}
		same(t, path, slices.Sorted(slices.Values(listed)), slices.Sorted(strings.SplitSeq(valid, ", ")))
	}
}

func TestEveryKeyIsDescribedAndInTheStoredConfig(t *testing.T) {
	text, err := os.ReadFile(stored)
	if err != nil {
		t.Fatal(err)
	}
	more, _ := os.ReadFile(withOperations)
	text = append(text, more...)
	for path := range probes {
		for key, property := range gjson.GetBytes(Schema(), path).Map() {
			for property.Get("$ref").Exists() && !property.Get("description").Exists() {
				property = gjson.GetBytes(Schema(), strings.ReplaceAll(strings.TrimPrefix(property.Get("$ref").String(), "#/"), "/", "."))
			}
			if property.Get("description").String() == "" {
				t.Errorf("%s.%s has no description", path, key)
			}
			if !regexp.MustCompile(`\b` + key + `:`).Match(text) {
				t.Errorf("%s lacks the key %s", stored, key)
			}
		}
	}
}
