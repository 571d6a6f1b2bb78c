package learn

import (
	"fmt"
	"strings"
	"testing"

	"github.com/retrydrill/retrydrill/internal/history"
)

// runOf builds a history from words. A statement is its ID, with ! if it commits, with + if it finds a row, and after an @ what its worker was busy with.
// A role comes last, after a /.
// The words deliver, advanced, recovered and idle are those events.
func runOf(words string) *history.History {
	h := &history.History{}
	for i, word := range strings.Fields(words) {
		at := history.Moment{Seq: i + 1}
		switch word {
		case "deliver":
			h.Deliveries = append(h.Deliveries, history.Delivery{Began: at})
		case "advanced", "recovered", "idle":
			h.Marks = append(h.Marks, history.Mark{Kind: history.MarkKind(word), At: at})
		default:
			word, role, _ := strings.Cut(word, "/")
			word, during, _ := strings.Cut(word, "@")
			id, commits := strings.CutSuffix(word, "!")
			id, finds := strings.CutSuffix(id, "+")
			h.Statements = append(h.Statements, history.Statement{
				ID: id, SQL: id, Role: role, Ends: id == "end", During: history.Activity(during), Arrived: at, Result: history.Result{Committed: commits},
			})
			if finds {
				h.Statements[len(h.Statements)-1].Result.Rows = 1
			}
		}
	}
	return h
}

func TestFaultPoints(t *testing.T) {
	for _, c := range []struct {
		name                        string
		baseline                    Model
		clean, again, idle, stalled string
		// want has each point's ID and occurrence, in brackets if it is not raced.
		want string
	}{
		{
			name:  "a role's timer is no part of a recover command",
			clean: "deliver write!@delivery", stalled: "deliver advanced find@recover timer!@recover/tasks", want: "(write1) find1",
		},
		{name: "a role may serve recover", clean: "deliver write!@delivery", stalled: "deliver advanced find@recover/web", want: "(write1) find1"},
		{name: "a first statement and an empty commit are not raced", clean: "deliver read@delivery end@delivery write!@delivery", want: "(read1) (end1) write1"},
		{name: "start-up and polling", clean: "hello deliver poll claim! hello", idle: "poll", want: "claim1"},
		{name: "polls that find work", clean: "deliver take beat+! take+! mark+! done!", idle: "take mark beat+!", want: "take1 (mark1) done1"},
		{name: "a loop that commits", clean: "deliver add! add! add! add! add! done!", want: "add1 add2 add3 done1 add4 add5"},
		{name: "a loop that varies in length", clean: "deliver add! add! add! add! add!", again: "deliver add! add! add! add!", want: "add1 add2 add3"},
		{name: "a loop that waits", clean: "deliver wait wait wait wait wait done!", want: "wait1 wait2 wait3 done1"},
		{name: "what only one run has", clean: "deliver read chore read", again: "deliver read", want: "read1"},
		{name: "a status that shares a statement", clean: "deliver read read@question idle read@question", want: "read1"},
		{name: "a job that a status overlaps", baseline: Model{Pace: Pace{Background: true}}, clean: "deliver read job@question idle read@question", want: "job1"},
		{name: "a recover with nothing to do", clean: "deliver write! recovered scan@recover", want: "write1"},
		{name: "an outbox", baseline: Model{Pace: Pace{NeedsRecover: true}}, clean: "deliver write! recovered scan@recover recovered scan@recover", want: "write1 scan1"},
		{
			name: "a recover that finds a stalled job", baseline: Model{Pace: Pace{Background: true}}, clean: "deliver job!",
			stalled: "deliver advanced scan@recover job!@recover reset!@recover", want: "job1 scan1 reset1",
		},
	} {
		evidence := StoreEvidence{Clean: []*history.History{runOf(c.clean)}, Idle: runOf(c.idle), Stalled: []*history.History{runOf(c.stalled)}}
		if c.again != "" {
			evidence.Clean = append(evidence.Clean, runOf(c.again))
		}
		c.baseline.LearnStore(evidence)
		var got []string
		for _, p := range c.baseline.Store.Points {
			got = append(got, fmt.Sprintf(map[bool]string{true: "%s%d", false: "(%s%d)"}[p.Races], p.ID, p.Occurrence))
		}
		if strings.Join(got, " ") != c.want {
			t.Errorf("%s: got %v, want %s", c.name, got, c.want)
		}
	}
}

func TestACommitFollowsAnotherOnlyIfItsSenderHasMerelyReadSince(t *testing.T) {
	h := runOf("deliver claim!@delivery read@delivery mark!@delivery send@delivery done!@delivery late! take!/tasks ack!/tasks")
	h.Requests = []history.Request{{Arrived: h.Statements[3].Arrived}}
	for i := range h.Statements {
		h.Statements[i].Answered = h.Statements[i].Arrived
	}
	var m Model
	m.LearnStore(StoreEvidence{Clean: []*history.History{h}})
	var got []string
	for _, p := range m.Store.Points {
		if p.Follows {
			got = append(got, p.ID)
		}
	}
	if fmt.Sprint(got) != "[mark ack]" {
		t.Errorf("%v follow another commit, want mark and ack", got)
	}
}
