package learn

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/retrydrill/retrydrill/internal/content"
	"github.com/retrydrill/retrydrill/internal/history"
)

// numbered matches the words of a parameter's name that may count rounds or elements: the 3 of "lines.3.price".
var numbered = regexp.MustCompile(`\w*\d\w*`)

// form is what a write shares with those that the same code is likely to have sent. It holds nothing that differs
// from run to run, since every shard must leave out the same writes.
func (s sample) form() string {
	var names []string
	for name := range s.request.Params {
		names = append(names, numbered.ReplaceAllString(name, "#"))
	}
	return fmt.Sprintf("%q %q %v", s.Endpoint, content.Set(names),
		[]bool{s.effect.Update, s.afterWebhook, s.request.Key != "", strings.Contains(s.key, content.Op)})
}

// ManyAlike returns the numbers of the writes in each group of more than mostAlike.
func (m *Model) ManyAlike() [][]int {
	return manyAlike(m.Writes, func(w history.CleanWrite) string { return w.Form })
}

// Spared returns the numbers of the writes that get a fault only when it is asked for by name:
// of many that are alike, all but the first, the second and the last.
func (m *Model) Spared() map[int]bool { return middles(m.ManyAlike()) }
