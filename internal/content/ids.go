package content

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/retrydrill/retrydrill/internal/history"
)

// Makers maps each id that a destination gave out to the effect that first had it.
type Makers map[string]*history.Effect

// MakersOf reads the ids of a history.
func MakersOf(h *history.History) Makers {
	makers := Makers{}
	for _, e := range slices.Backward(h.Committed()) {
		if !e.Update { // the id of an update is that of its object, which the trial may not have made
			makers[e.ID] = e
		}
		for _, alias := range e.Aliases {
			makers[alias] = e
		}
	}
	return makers
}

// IDOf is the variable that stands for the id of an effect of some kind.
func IDOf(kind string) string { return "${id of " + kind + "}" }

var idLike = regexp.MustCompile(`[\w=+-]+(\.[\w=+-]+)*`)

// Read returns an effect's fields with variables for the operation's values and for the ids of earlier effects.
// Variable names the latter.
func (m Makers) Read(h *history.History, e *history.Effect, values Values, variable func(maker *history.Effect) string) history.Content {
	c, sent := history.Content{Params: map[string]string{}}, h.Request(e.Request).Arrived
	replace := func(id string) string {
		if maker := m[id]; maker != nil && maker.At.Before(sent) {
			return variable(maker)
		}
		return id
	}
	for name, text := range Unfolded(h.ParamsOf(e)) {
		if text == "" {
			continue
		}
		named := replace(text)
		if named == text {
			named = idLike.ReplaceAllStringFunc(text, replace)
		}
		name = values.Mask(name)
		c.Params[name] = values.Mask(named)
		if named != text {
			if c.Literal == nil {
				c.Literal = map[string]string{}
			}
			c.Literal[name] = values.Mask(text)
		}
	}
	return c
}

// Names reports whether one of an effect's identifiers stands in a text as a word of its own.
func Names(text string, e *history.Effect) bool {
	return HasWord(text, e.ID) || slices.ContainsFunc(e.Aliases, func(alias string) bool { return HasWord(text, alias) })
}

// Joined returns the values of some fields as one text, in no particular order.
func Joined(params map[string]string) string {
	return strings.Join(slices.Collect(maps.Values(params)), "\n")
}
