package config

import (
	_ "embed"
	"fmt"
	"strings"
)

//go:embed schema.json
var schema string

// Schema returns the JSON Schema of a config, for editors, with what the protocols declare filled in.
func Schema() []byte {
	switches := declared.At(UnderTarget).each(func(p Protocol) string {
		return fmt.Sprintf(`%q: {"description": %q, "type": "boolean"}`, p.Key, p.Summary)
	})
	return []byte(strings.NewReplacer(
		`"$switches": {}`, strings.Join(switches, ",\n        "),
		"$destinations", strings.Join(declared.At(AsDestination).keys(), `", "`),
		"$databases", declared.databases().Switches(),
	).Replace(schema))
}
