//go:build detection

package detection

import (
	"fmt"
	"slices"
	"strconv"
	"testing"

	"github.com/retrydrill/retrydrill/internal/result"
)

func TestBenchmark(t *testing.T) {
	flawColumns := []string{"Config", "`DEFECT`", "What is wrong", "Scenario", "Rule", "Cause"}
	shapeColumns := []string{"Config", "What it does", "Trials passed"}
	trials := archive{lines: map[string]archived{}}
	if *update {
		defer func(before func(*testing.T, result.Trial)) { keep = before }(keep)
		keep = trials.add
	}
	tables := []table{
		measure(t, "defects", flawColumns, defects(), flaw.name, func(t *testing.T, f flaw) []string {
			f.expect(t, "violation")
			return f.row()
		}),
		measure(t, "warnings", flawColumns, habits, flaw.name, func(t *testing.T, f flaw) []string {
			f.expect(t, "warning")
			return f.row()
		}),
		measure(t, "questions", []string{"Config", "`DEFECT`", "What it does", "Scenario", "Question", "Rule"}, doubts, doubt.String, func(t *testing.T, d doubt) []string {
			d.expect(t)
			return []string{code(d.config), code(d.defect), d.what, code(d.scenario), code(d.question), code(d.rule)}
		}),
		measure(t, "correct", shapeColumns, slices.Concat(shapes, clients), shape.name, func(t *testing.T, s shape) []string {
			return []string{code(s.config), s.what, strconv.Itoa(integration{config: s.config}.expectSafe(t))}
		}),
		measure(t, "deep", []string{"Config", "`DEFECT`", "What is wrong", "Rule"}, deepFlaws, deepFlaw.String, func(t *testing.T, f deepFlaw) []string {
			f.expectSafe(t)
			plans := f.explore(t, 1)
			if plans == nil {
				t.Fatal("explore did not find the defect")
			}
			for _, path := range plans {
				f.expectShrunk(t, path)
			}
			return []string{code(f.config), code(f.defect), f.what, code(f.rule)}
		}),
	}
	t.Logf("%d stored trials were judged again", judgedAgain.Load())
	t.Run("docs", func(t *testing.T) { expectDocumented(t, tables) })
	if *update {
		if slices.ContainsFunc(tables, table.incomplete) {
			trials.keepOtherCases(t)
		}
		trials.write(t)
	}
}

func TestExploringAccusesNoCorrectIntegration(t *testing.T) {
	for _, s := range shapes {
		t.Run(s.name(), func(t *testing.T) {
			t.Parallel()
			t.Logf("%d trials", s.expectUnaccused(t, 10, 1))
		})
	}
}

func (s shape) name() string { return s.config }

func (f flaw) row() []string {
	return []string{code(f.config), code(f.defect), f.what, code(f.scenario), code(f.rule), code(f.cause)}
}

// measure runs the cases side by side. One that fails or is skipped leaves its row nil.
func measure[C any](t *testing.T, name string, columns []string, cases []C, nameOf func(C) string, run func(*testing.T, C) []string) table {
	rows := make([][]string, len(cases))
	t.Run(name, func(t *testing.T) {
		for i, c := range cases {
			t.Run(nameOf(c), func(t *testing.T) {
				t.Parallel()
				if row := run(t, c); !t.Failed() {
					rows[i] = row
				}
			})
		}
	})
	return table{name, columns, rows}
}

func code(text string) string {
	if text == "" {
		return ""
	}
	return fmt.Sprintf("`%s`", text)
}
