package reports

import (
	"strings"
	"testing"

	. "github.com/onsi/gomega"
)

func FuzzPackLosesNothing(f *testing.F) {
	f.Add("{\"id\":\"pi_1\",\"ms\":1.5,\"é\":\"pi_1\"}\n{\"id\":\"pi_22\",\"ms\":7,\"é\":\"pi_22\"}\nother")
	f.Add("\na\nb\n.\n1.\n2.\n.3\na b\nw w\n \n")
	f.Fuzz(func(t *testing.T, text string) {
		lines := strings.Split(text, "\n")
		back := make([]string, len(lines))
		for _, form := range pack(lines) {
			for n, line := range form.Lines {
				back[line] = form.Text[0]
				for i, column := range form.Gaps {
					back[line] += strings.Split(form.Columns[column], " ")[n] + form.Text[i+1]
				}
			}
		}
		NewWithT(t).Expect(back).To(Equal(lines))
	})
}

func TestPackKeepsARecurringWordOnce(t *testing.T) {
	NewWithT(t).Expect(pack([]string{"made pi_1, told pi_1", "made pi_2, told pi_2"})).To(Equal([]*form{
		{Lines: []int{0, 1}, Text: []string{"made pi_", ", told pi_", ""}, Gaps: []int{0, 0}, Columns: []string{"1 2"}},
	}))
}
