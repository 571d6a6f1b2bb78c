package check

import (
	"slices"
	"strconv"
	"strings"

	"github.com/retrydrill/retrydrill/internal/history"
)

// beyond returns the fields that an effect would have if one of its lists of files, or of lines that follow the operation,
// were longer than in any clean run, as when a retry adds the order's lines to those of the first attempt.
func (l *Lesson) beyond(e history.CleanEffect) []string {
	var names []string
	if e.Route == history.MailRoute {
		names = append(names, l.furtherMailPart(e.Endpoint))
	}
	for _, f := range e.Follows {
		if !isAboutNumbers(f) && !slices.Contains(f.Carries, textVariable) && !l.isDocument(e.Endpoint, f.Name) {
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
	return slices.DeleteFunc(sortedSet(names), func(name string) bool { return l.inAnyRun(e.Endpoint, name) })
}

// furtherMailPart names the first part that no clean run's mail had. A retry that attaches to the same message again has it.
func (l *Lesson) furtherMailPart(endpoint history.Endpoint) string {
	for i := 0; ; i++ {
		part := "attachments." + strconv.Itoa(i)
		if !l.inAnyRun(endpoint, part+".content") && !l.inAnyRun(endpoint, part+".filename") {
			return part + ".content"
		}
	}
}

func (l *Lesson) inAnyRun(endpoint history.Endpoint, name string) bool {
	return slices.ContainsFunc(l.runs(), func(run *cleanRun) bool { return len(run.values(endpoint, name)) > 0 })
}
