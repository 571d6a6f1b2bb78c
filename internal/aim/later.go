package aim

import (
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/retrydrill/retrydrill/internal/content"
	"github.com/retrydrill/retrydrill/internal/history"
)

// Later is a write that a target makes by itself long after an operation has succeeded, such as a reminder.
type Later struct {
	Destination, Route string
	// words are those of its fields that hold no digit, and so no date or id.
	words []string
}

// LaterOf describes a request of a trial.
func LaterOf(h *history.History, r *history.Request) Later {
	return Later{r.Destination, r.Route, plainWords(content.AllValuesOf(h.Operations...).MaskAll(r.Params))}
}

func plainWords(params map[string]string) (words []string) {
	for name, value := range params {
		words = append(append(words, name), content.WordsOf(strings.ToLower(value))...)
	}
	return content.Set(slices.DeleteFunc(words, func(word string) bool { return strings.ContainsFunc(word, unicode.IsDigit) }))
}

// Same reports whether two are equal but for their dates and ids.
func (l Later) Same(other Later) bool {
	return l.Destination == other.Destination && l.Route == other.Route && slices.Equal(l.words, other.words)
}

// OperationIn returns the number of the only operation whose id is in a request, or 0.
func OperationIn(h *history.History, r *history.Request) (n int) {
	for _, op := range h.Operations {
		if slices.ContainsFunc(slices.Collect(maps.Values(r.Params)), func(value string) bool { return strings.Contains(value, op.ID) }) {
			if n != 0 {
				return 0
			}
			n = op.N
		}
	}
	return n
}

// Is reports whether a request is more like the later write than like any write of the operation.
func (l Later) Is(h *history.History, r *history.Request) bool {
	if r.Destination != l.Destination || r.Route != l.Route {
		return false
	}
	sent := LaterOf(h, r).words
	distance := func(words []string) int {
		all := len(content.Set(slices.Concat(sent, words)))
		return 2*all - len(sent) - len(words)
	}
	return !slices.ContainsFunc(h.Setting.Writes, func(w history.CleanWrite) bool {
		return w.Destination == r.Destination && w.Route == r.Route && distance(plainWords(w.Params)) <= distance(l.words)
	})
}
