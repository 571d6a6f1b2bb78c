package learn

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/retrydrill/retrydrill/internal/content"
)

// mostAlike is how many alike writes all get faults.
const mostAlike = 10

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
func (m *Model) ManyAlike() (groups [][]int) {
	byForm := map[string]int{}
	for i, w := range m.Writes {
		group, known := byForm[w.Form]
		if !known {
			group, groups = len(groups), append(groups, nil)
			byForm[w.Form] = group
		}
		groups[group] = append(groups[group], i+1)
	}
	return slices.DeleteFunc(groups, func(writes []int) bool { return len(writes) <= mostAlike })
}

// Spared returns the numbers of the writes that get a fault only when it is asked for by name:
// of many that are alike, all but the first, the second and the last.
func (m *Model) Spared() map[int]bool {
	spared := map[int]bool{}
	for _, writes := range m.ManyAlike() {
		for _, n := range writes[2 : len(writes)-1] {
			spared[n] = true
		}
	}
	return spared
}
