//go:build detection

package detection

import (
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
)

var update = flag.Bool("update", false, "write this run's results to "+page+", and its histories to "+archivePath)

const page = "README.md"

// table is the results of one kind of case. On the page it stands between <!-- NAME --> and <!-- end -->.
type table struct {
	name    string
	columns []string
	rows    [][]string
}

// incomplete reports whether a case failed or did not run.
func (t table) incomplete() bool {
	return slices.ContainsFunc(t.rows, func(row []string) bool { return row == nil })
}

func (t table) markdown() string {
	var text strings.Builder
	fmt.Fprintf(&text, "\n%d cases, all with the expected result.\n\n", len(t.rows))
	for _, row := range append([][]string{t.columns, slices.Repeat([]string{"---"}, len(t.columns))}, t.rows...) {
		fmt.Fprintf(&text, "| %s |\n", strings.Join(row, " | "))
	}
	return text.String() + "\n"
}

// expectDocumented compares each table with the page. One with a case that failed or did not run is never written.
func expectDocumented(t *testing.T, tables []table) {
	for _, table := range tables {
		t.Run(table.name, func(t *testing.T) {
			if table.incomplete() {
				t.Skip("not every case ran and passed")
			}
			text, err := os.ReadFile(page)
			if err != nil {
				t.Fatal(err)
			}
			begin, end := "<!-- "+table.name+" -->\n", "<!-- end -->"
			before, rest, begun := strings.Cut(string(text), begin)
			shown, after, ended := strings.Cut(rest, end)
			switch measured := table.markdown(); {
			case !begun || !ended:
				t.Fatalf("%s lacks %q or the %q after it", page, begin, end)
			case *update:
				if err := os.WriteFile(page, []byte(before+begin+measured+end+after), 0o644); err != nil {
					t.Fatal(err)
				}
			case shown != measured:
				t.Fatalf("%s is stale; in detection/, run: go test -tags detection -timeout 60m -run Benchmark . -update\nThis run gave:\n%s", page, measured)
			}
		})
	}
}
