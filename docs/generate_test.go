package docs

import (
	"flag"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/pflag"
	"github.com/tidwall/gjson"

	"github.com/retrydrill/retrydrill/internal/cli"
	"github.com/retrydrill/retrydrill/internal/config"
	"github.com/retrydrill/retrydrill/internal/fake"
	_ "github.com/retrydrill/retrydrill/internal/protocols"
	"github.com/retrydrill/retrydrill/scenarios"
)

var update = flag.Bool("update", false, "rewrite the generated tables of the manual")

// generated matches a table that a page asks for. It has the name of a generator, and that generator's arguments.
var generated = regexp.MustCompile(`(?s)(<!-- generated: (\w+)(.*?) -->\n).*?(<!-- end -->)`)

var generators = map[string]func(t *testing.T, arguments []string) string{
	"keys":         keysTable,
	"commands":     commandsTable,
	"flags":        flagsTable,
	"scenarios":    scenariosTable,
	"destinations": destinationsTable,
}

func TestGeneratedTablesAreCurrent(t *testing.T) {
	for _, page := range pages() {
		saved := read(t, page)
		current := generated.ReplaceAllStringFunc(saved, func(region string) string {
			parts := generated.FindStringSubmatch(region)
			generate := generators[parts[2]]
			if generate == nil {
				t.Fatalf("%s: there is no generator %q", page, parts[2])
			}
			return parts[1] + "\n" + generate(t, strings.Fields(parts[3])) + "\n" + parts[4]
		})
		switch {
		case current == saved:
		case *update:
			write(t, page, current)
		default:
			t.Errorf("%s is stale; run: go test ./docs -run Generated -update", page)
		}
	}
}

// A key counts as documented if a reference page has it as code, or as a key in an example.
func TestEveryConfigKeyIsDocumented(t *testing.T) {
	manual := read(t, "reference/config.md") + read(t, "reference/contracts.md") + read(t, "reference/stores.md")
	var check func(node gjson.Result)
	check = func(node gjson.Result) {
		for key := range node.Get("properties").Map() {
			if !strings.Contains(manual, key+"`") && !strings.Contains(manual, key+": ") {
				t.Errorf("the reference lacks the key %s", key)
			}
		}
		for _, inner := range node.Get("@values").Array() {
			if inner.IsObject() || inner.IsArray() {
				check(inner)
			}
		}
	}
	check(gjson.ParseBytes(config.Schema()))
}

func row(cells ...string) string {
	for i, cell := range cells {
		cells[i] = strings.ReplaceAll(cell, "|", `\|`)
	}
	return "| " + strings.Join(cells, " | ") + " |\n"
}

func heading(titles ...string) string {
	return row(titles...) + strings.Repeat("|---", len(titles)) + "|\n"
}

func asCode(words ...string) string {
	if len(words) == 0 {
		return ""
	}
	return "`" + strings.Join(words, "`, `") + "`"
}

// keysTable lists the keys of objects in the config's schema. An argument is an object's path, or "." for the top level.
// With "prefix=path", each key is shown after that prefix.
func keysTable(t *testing.T, arguments []string) string {
	schema := gjson.ParseBytes(config.Schema())
	table := heading("Key", "Meaning")
	for _, argument := range arguments {
		prefix, path, prefixed := strings.Cut(argument, "=")
		if !prefixed {
			prefix, path = "", argument
		}
		keys := schema.Get("definitions." + path + ".properties")
		if path == "." {
			keys = schema.Get("properties")
		}
		if !keys.Exists() {
			t.Fatalf("the schema has no keys at %s", path)
		}
		for key, property := range keys.ForEach {
			table += row(asCode(prefix+key.String()), meaning(schema, property))
		}
	}
	return table
}

func meaning(schema, property gjson.Result) string {
	for property.Get("$ref").Exists() && !property.Get("description").Exists() {
		property = schema.Get(strings.ReplaceAll(strings.TrimPrefix(property.Get("$ref").String(), "#/"), "/", "."))
	}
	text := property.Get("description").String()
	var defaults []string
	for _, value := range property.Get("default").Array() {
		defaults = append(defaults, value.String())
	}
	if len(defaults) > 0 {
		text += " Default: " + asCode(defaults...) + "."
	}
	return text
}

func commandsTable(*testing.T, []string) string {
	table := heading("Command", "What it does")
	for _, cmd := range cli.Commands() {
		table += row(asCode(cmd.Use), cmd.Short+".")
	}
	return table
}

// flagsTable has one row for a flag that several commands share.
func flagsTable(*testing.T, []string) string {
	type entry struct{ name, meaning string }
	var order []entry
	commands := map[entry][]string{}
	for _, cmd := range cli.Commands() {
		cmd.Flags().VisitAll(func(f *pflag.Flag) {
			value, usage := pflag.UnquoteUsage(f)
			e := entry{asCode(strings.TrimSpace("--" + f.Name + " " + value)), strings.ToUpper(usage[:1]) + usage[1:] + "."}
			if f.Shorthand != "" {
				e.name += ", " + asCode("-"+f.Shorthand)
			}
			switch {
			case f.Name == "jobs": // its default depends on the machine
				e.meaning += " Default: six for each core, up to 16."
			case !slices.Contains([]string{"", "0", "false", "[]"}, f.DefValue):
				e.meaning += " Default: " + asCode(f.DefValue) + "."
			}
			if commands[e] == nil {
				order = append(order, e)
			}
			commands[e] = append(commands[e], cmd.Name())
		})
	}
	// The flags of run come first, since most readers look for those.
	rank := func(e entry) string {
		if slices.Contains(commands[e], "run") {
			return ""
		}
		return commands[e][0]
	}
	slices.SortStableFunc(order, func(a, b entry) int { return strings.Compare(rank(a), rank(b)) })
	table := heading("Flag", "Commands", "Meaning")
	for _, e := range order {
		table += row(e.name, asCode(commands[e]...), e.meaning)
	}
	return table
}

func scenariosTable(*testing.T, []string) string {
	table := heading("Scenario", "What happens", "Variants")
	for _, s := range scenarios.Catalogue() {
		table += row(asCode(s.ID), s.Story, asCode(s.Families...))
	}
	return table
}

func destinationsTable(t *testing.T, _ []string) string {
	table := heading("Destination", "What it fakes")
	for _, name := range fake.Names() {
		contract, err := fake.Builtin(name)
		if err != nil {
			t.Fatal(err)
		}
		table += row(fmt.Sprintf("[`%s`](../../internal/fake/README.md#%[1]s)", name), contract.Summary()+".")
	}
	for _, p := range config.Declared().At(config.AsDestination) {
		table += row(fmt.Sprintf("[`%s`](../../internal/peer/%[1]s/README.md)", p.Key), p.Summary+".")
	}
	return table
}
