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

// Reader reads the effects of one history for one operation.
type Reader struct {
	h        *history.History
	makers   Makers
	values   Values
	variable func(maker *history.Effect) string
	texts    Memo[sentText, maskedText]
}

type sentText struct {
	request int
	text    string
}

// maskedText has a literal only if the text names an effect.
type maskedText struct{ named, literal string }

// Reader returns one that puts variables for some values, and for the ids of earlier effects. Variable names the latter.
func (m Makers) Reader(h *history.History, values Values, variable func(maker *history.Effect) string) *Reader {
	return &Reader{h, m, values, variable, Memo[sentText, maskedText]{}}
}

// Read returns an effect's fields with those variables.
func (r *Reader) Read(e *history.Effect) history.Content {
	c := history.Content{Params: map[string]string{}}
	for name, text := range Unfolded(r.h.ParamsOf(e)) {
		if text == "" {
			continue
		}
		masked := r.texts.Of(sentText{e.Request, text}, func() maskedText { return r.mask(text, r.h.Request(e.Request).Arrived) })
		name = r.values.Mask(name)
		c.Params[name] = masked.named
		if masked.literal != "" {
			if c.Literal == nil {
				c.Literal = map[string]string{}
			}
			c.Literal[name] = masked.literal
		}
	}
	return c
}

func (r *Reader) mask(text string, sent history.Moment) maskedText {
	replace := func(id string) string {
		if maker := r.makers[id]; maker != nil && maker.At.Before(sent) {
			return r.variable(maker)
		}
		return id
	}
	named := replace(text)
	if named == text {
		named = idLike.ReplaceAllStringFunc(text, replace)
	}
	if named == text {
		return maskedText{named: r.values.Mask(text)}
	}
	return maskedText{r.values.Mask(named), r.values.Mask(text)}
}

// Names reports whether one of an effect's identifiers stands in a text as a word of its own.
func Names(text string, e *history.Effect) bool {
	return HasWord(text, e.ID) || slices.ContainsFunc(e.Aliases, func(alias string) bool { return HasWord(text, alias) })
}

// Joined returns the values of some fields as one text, in no particular order.
func Joined(params map[string]string) string {
	return strings.Join(slices.Collect(maps.Values(params)), "\n")
}
