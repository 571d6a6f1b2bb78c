package config

import _ "embed"

// Schema is the JSON Schema of a config, for editors.
//
//go:embed schema.json
var Schema []byte
