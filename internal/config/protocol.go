package config

import (
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/retrydrill/retrydrill/internal/fake"
	"github.com/retrydrill/retrydrill/internal/history"
	"github.com/retrydrill/retrydrill/internal/yamlfile"
)

// Place is where a config asks for a protocol.
type Place int

// The places.
const (
	// UnderTarget is target.KEY: true.
	UnderTarget Place = iota + 1
	// TopLevel is a key of the config itself, whose value the protocol reads.
	TopLevel
	// AsDestination is destination: KEY.
	AsDestination
)

// Protocol is what a protocol adds to the config's language.
type Protocol struct {
	Key   string
	Place Place
	// Wanted stands in for Place where other keys, such as a service's, ask for the protocol.
	Wanted func(*Config) bool
	// Title names it in messages, and Summary describes it in the schema or the list of destinations.
	Title, Summary string
	// Variables are those that it sets and that a config may refer to. A database has DatabaseVariables too.
	Variables []string
	// Ports maps each of its usual ports to the variable that has the port of a worker's own way in, or a URL with that.
	// Shared does the same for the variables of the ways in that all workers share.
	Ports  map[int]string
	Shared map[string]string
	// Read decodes and checks the value of a TopLevel key.
	Read func(c *Config, value *yaml.Node) error

	// Store is set if it holds the target's own state, and Database if it is also the one that migrate and sql actions use.
	Store, Database bool
	// Ages is set if what it holds runs out by a clock that the harness moves.
	Ages bool
	// Destination is set for AsDestination.
	Destination *Destination
	// Fronts returns a contract for each of the config's services that it stands before. It is nil for most protocols.
	Fronts func(*Config) []history.Contract
}

// Destination is what a protocol states in place of a contract.
type Destination struct {
	Contract history.Contract
	Routes   []fake.RouteInfo
	// Advice says how to lead a client there. It ends a sentence: "point its client at ...".
	Advice string
}

// Protocols is a list in the order of declaration.
type Protocols []Protocol

var declared Protocols

// Declare adds a protocol to the config's language. It must be called during initialization.
func Declare(p Protocol) { declared = append(declared, p) }

// Declared returns every protocol that a config may ask for.
func Declared() Protocols { return declared }

func (all Protocols) where(keep func(Protocol) bool) Protocols {
	return slices.DeleteFunc(slices.Clone(all), func(p Protocol) bool { return !keep(p) })
}

// At returns those that are asked for in a place.
func (all Protocols) At(place Place) Protocols {
	return all.where(func(p Protocol) bool { return p.Place == place })
}

// Stores returns those that hold the target's own state.
func (all Protocols) Stores() Protocols { return all.where(func(p Protocol) bool { return p.Store }) }

func (all Protocols) databases() Protocols {
	return all.where(func(p Protocol) bool { return p.Database })
}

func (all Protocols) each(text func(Protocol) string) (texts []string) {
	for _, p := range all {
		texts = append(texts, text(p))
	}
	return texts
}

func (all Protocols) keys() []string { return all.each(func(p Protocol) string { return p.Key }) }

// Switches words the lines under target that switch one of them on: "a: true or b: true".
func (all Protocols) Switches() string {
	return alternatives(all.each(func(p Protocol) string { return p.Key + ": true" }))
}

// Titles names them as alternatives.
func (all Protocols) Titles() string {
	return alternatives(all.each(func(p Protocol) string { return p.Title }))
}

func alternatives(texts []string) string {
	if last := len(texts) - 1; last > 0 {
		return strings.Join(texts[:last], ", ") + " or " + texts[last]
	}
	return strings.Join(texts, "")
}

// Switches holds the keys under target that belong to protocols.
type Switches map[string]bool

// Keys implements yamlfile.OpenKeys.
func (Switches) Keys() []string { return declared.At(UnderTarget).keys() }

// Sections holds the top-level keys that belong to protocols.
type Sections map[string]yaml.Node

// Keys implements yamlfile.OpenKeys.
func (Sections) Keys() []string { return declared.At(TopLevel).keys() }

// Protocols returns those that the config asks for.
func (c *Config) Protocols() Protocols { return declared.where(c.Uses) }

// Uses reports whether the config asks for a protocol.
func (c *Config) Uses(p Protocol) bool {
	switch p.Place {
	case UnderTarget:
		return c.Target.Switches[p.Key]
	case TopLevel:
		value, written := c.Sections[p.Key]
		return written && value.ShortTag() != "!!null"
	case AsDestination:
		return slices.Contains(c.served, p.Key)
	}
	return p.Wanted(c)
}

func (c *Config) readSections(root *yaml.Node) error {
	for _, p := range c.Protocols().At(TopLevel) {
		if err := p.Read(c, yamlfile.At(root, p.Key)); err != nil {
			return err
		}
	}
	return nil
}

// Stores returns the target's own stores that the harness holds.
func (t *Target) Stores() Protocols {
	return declared.Stores().where(func(p Protocol) bool { return t.Switches[p.Key] })
}

func (t *Target) hasDatabase() bool { return len(t.Stores().databases()) > 0 }

// StoreAges reports whether a jump in time is taken off the expiries in one of the target's stores.
func (t *Target) StoreAges() bool {
	return slices.ContainsFunc(t.Stores(), func(p Protocol) bool { return p.Ages }) && t.Clock != Real
}
