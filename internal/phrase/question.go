package phrase

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/retrydrill/retrydrill/internal/result"
)

// Questions says how many questions a run asks. It is empty if there are none.
func Questions(r *result.Report) string {
	n := len(result.Questions(r.Trials))
	if n == 0 {
		return ""
	}
	return Counted(n, "question") + " to answer"
}

// Answers sets each reading of a question beside its config lines, which all start in one column.
// The lines are never wrapped or cut, so that they can be pasted.
func Answers(q result.Question) string {
	width := max(utf8.RuneCountInString(q.Harmless.If), utf8.RuneCountInString(q.Harmful.If)) + len(":  ")
	var lines []string
	for _, a := range q.Answers() {
		label := a.If + ":"
		for line := range strings.SplitSeq(strings.TrimRight(a.Lines, "\n"), "\n") {
			lines, label = append(lines, fmt.Sprintf("%-*s%s", width, label, line)), ""
		}
	}
	return strings.Join(lines, "\n")
}
