package learn

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/retrydrill/retrydrill/internal/history"
)

// times repeats some words, with the number of the round in place of each #.
func times(n int, words string) (all string) {
	for i := range n {
		all += " " + strings.ReplaceAll(words, "#", fmt.Sprint(i+1))
	}
	return all
}

func TestOfManyAlikeStatementsTheMiddleIsSpared(t *testing.T) {
	for _, row := range []struct {
		name, clean, tried string
		spared             int
	}{
		{"ten rounds", times(10, "add!"), times(10, "add/#"), 0},
		{"eleven rounds", times(11, "add!"), " add/1 add/2 add/11", 8},
		{"numbered tables", times(12, "part_#!") + " done!", " part_1/1 part_2/1 part_12/1 done/1", 9},
	} {
		var m Model
		m.LearnStore(StoreEvidence{Clean: []*history.History{runOf("deliver" + row.clean), runOf("deliver" + row.clean)}})
		tried := ""
		for _, p := range m.Store.Points {
			if !p.Spared {
				tried += fmt.Sprintf(" %s/%d", p.ID, p.Occurrence)
			}
		}
		notes := strings.Join(m.Store.Notes(), " ")
		if tried != row.tried || strings.Contains(notes, fmt.Sprintf("so %d are left out", row.spared)) != (row.spared > 0) {
			t.Errorf("%s: tried%s, want%s and %d left out; the notes are %q", row.name, tried, row.tried, row.spared, notes)
		}
	}
}

func TestCommitsAreAlikeIfTheirTransactionsAre(t *testing.T) {
	var statements []history.Statement
	for _, table := range []string{"part_1", "part_2", "job"} {
		statements = append(statements, history.Statement{ID: table, SQL: "DELETE FROM " + table}, history.Statement{ID: "end " + table, SQL: "COMMIT", Ends: true})
	}
	if forms := formsOf(statements); forms["end part_1"] != forms["end part_2"] || forms["end part_1"] == forms["end job"] {
		t.Errorf("the forms are %q", forms)
	}
}

func TestOfManyAlikeTurnsTheMiddleIsSpared(t *testing.T) {
	h := &history.History{}
	for i, tool := range strings.Fields(times(6, "look") + " pay" + times(6, "look")) {
		h.Requests = append(h.Requests, history.Request{
			Call: history.Call{Turn: &history.Turn{N: i + 1}}, Response: history.Response{Calls: []history.ToolCall{{Tool: tool}}},
		})
	}
	var m Model
	m.addTurns(h)
	var tried []int
	for _, turn := range m.Turns {
		if !turn.Spared {
			tried = append(tried, turn.N)
		}
	}
	if notes := strings.Join(m.TurnNotes(), " "); !slices.Equal(tried, []int{1, 2, 7, 13}) || !strings.Contains(notes, "so 9 are left out") {
		t.Errorf("turns %v are tried, and the notes are %q", tried, notes)
	}
}
