package check

import (
	"slices"
	"strconv"
	"strings"

	"github.com/retrydrill/retrydrill/internal/history"
)

// beyond returns the fields that an effect would have if one of its lists that follow the operation were longer than in
// any clean run, as when a retry adds the order's lines to those of the first attempt.
func (l *Lesson) beyond(e history.CleanEffect) []string {
	var names []string
	for _, f := range e.Follows {
		if !isAboutNumbers(f) && !slices.Contains(f.Carries, textVariable) {
			continue
		}
		path := strings.Split(f.Name, ".")
		for i, segment := range path {
			// A bare text in a list is as likely a tag as a line.
			index, err := strconv.Atoi(segment)
			if err != nil || (i == len(path)-1 && f.Number == "") {
				continue
			}
			next := slices.Clone(path)
			next[i] = strconv.Itoa(index + 1)
			names = append(names, strings.Join(next, "."))
		}
	}
	return slices.DeleteFunc(sortedSet(names), func(name string) bool {
		return slices.ContainsFunc(l.runs(), func(run *cleanRun) bool { return len(run.values(e.Endpoint, name)) > 0 })
	})
}
