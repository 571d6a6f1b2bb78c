package plan

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"go.yaml.in/yaml/v3"

	"github.com/retrydrill/retrydrill/internal/yamlfile"
)

// Toxic is one of Toxiproxy's stock toxics, in Toxiproxy's own words and units.
type Toxic struct {
	Type       string         `yaml:"type" json:"type"`
	Attributes map[string]int `yaml:"attributes,omitempty" json:"attributes,omitempty"`
}

// bounds are the least and the greatest value of an attribute.
type bounds struct{ least, most int }

const minute, gigabyte = 60_000, 1 << 30

// stockToxics has the attributes of each type. The bounds leave out what would stall or crash a toxic.
var stockToxics = map[string]map[string]bounds{
	"latency":    {"latency": {0, minute}, "jitter": {0, minute}},
	"bandwidth":  {"rate": {1, gigabyte}},
	"slow_close": {"delay": {0, minute}},
	"timeout":    {"timeout": {0, minute}},
	"reset_peer": {"timeout": {0, minute}},
	"slicer":     {"average_size": {1, gigabyte}, "size_variation": {0, gigabyte}, "delay": {0, 1_000_000}},
	"limit_data": {"bytes": {0, gigabyte}},
}

// UnmarshalYAML refuses unknown keys.
func (t *Toxic) UnmarshalYAML(node *yaml.Node) error {
	type fields Toxic
	return yamlfile.Decode(node, (*fields)(t))
}

// spelled returns the toxic with its words as Toxiproxy spells them, or says what is wrong with it.
func (t Toxic) spelled() (Toxic, error) {
	kind, err := yamlfile.Choose(t.Type, "toxic", slices.Sorted(maps.Keys(stockToxics))...)
	if err != nil {
		return t, err
	}
	spelled, names := Toxic{Type: kind, Attributes: map[string]int{}}, slices.Sorted(maps.Keys(stockToxics[kind]))
	for given, value := range t.Attributes {
		name, err := yamlfile.Choose(given, "attribute of "+kind, names...)
		if err != nil {
			return t, err
		}
		spelled.Attributes[name] = value
	}
	for _, name := range names {
		if value, b := spelled.Attributes[name], stockToxics[kind][name]; value < b.least || value > b.most {
			return t, fmt.Errorf("the %s of the toxic %s must be from %d to %d, not %d", name, kind, b.least, b.most, value)
		}
	}
	switch a := spelled.Attributes; {
	case kind == "slicer" && a["size_variation"] >= a["average_size"]:
		return t, errors.New("a slicer's size_variation must be less than its average_size")
	case kind == "latency" && a["latency"]+a["jitter"] == 0:
		return t, errors.New("the toxic latency delays nothing; give it the attribute latency, in milliseconds")
	}
	return spelled, nil
}
