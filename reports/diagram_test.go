package reports

import (
	"fmt"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/retrydrill/retrydrill/internal/history"
	"github.com/retrydrill/retrydrill/internal/result"
)

// housekeeping adds what a task queue says to Redis, whatever its tasks are.
func (s *script) housekeeping() *script {
	for _, name := range []string{"BRPOP celery", "ZADD unacked_index", "HSET unacked", "PUBLISH heartbeat"} {
		s.Statements = append(s.Statements, history.Statement{
			N: len(s.Statements) + 1, Worker: "a", Role: "background-tasks", Store: "redis", ID: name, Name: name, SQL: name,
			Blocking: name == "BRPOP celery", Arrived: s.tick(), Answered: s.tick(), Result: history.Result{Text: "OK", Committed: true},
		})
	}
	return s
}

func (s *script) mail() *script {
	s.send(history.Request{Write: 2, Call: history.Call{Class: history.Write, Route: "DATA"}, Outcome: history.Committed, Response: history.Response{Status: 250}})
	r, effect := s.Request(len(s.Requests)), &s.Effects[len(s.Effects)-1]
	r.Destination, r.Role, r.Kind = "smtp", "background-tasks", "mail"
	effect.Kind, effect.ID = "mail", fmt.Sprint("mail_", effect.N-1)
	return s
}

// mailedTwice pays, mails a receipt, is killed and mails it again, with much else in between.
func mailedTwice() result.Trial {
	s := newScript()
	busy := func() {
		for i := range 20 {
			s.housekeeping().lookup()
			s.Request(len(s.Requests)).Route = fmt.Sprint("GET /pay/", i)
		}
	}
	s.deliver("a").attempt("k", history.Committed).reply(history.Pending)
	busy()
	s.mail().lost().mark(history.Killed, "SIGKILL")
	busy()
	s.mail()
	busy()
	trial := s.status(history.Confirmed).trial("worker-restart", "kill", violation("duplicate-effect", "no-key"))
	trial.Operations[0].Extra = []int{3}
	return trial
}

func TestDiagramKeepsBothEffectsAndTheFaultInView(t *testing.T) {
	b := open(t, written(t, reportOf(mailedTwice())))
	for _, width := range []int64{1400, 700} {
		b.screen(width, "light")
		for place, fragment := range map[string]string{"#worst": "", ".trial[open]": "#trial=worker-restart/kill"} {
			b.visit(fragment)
			b.texts(place + " .note").Should(ContainElements("● commit mail mail_1", "✕ worker a killed SIGKILL", "▲ DUPLICATE mail mail_2"))
			b.texts(place + " .statement").Should(BeEmpty())
			b.holds(fmt.Sprintf(`document.documentElement.scrollWidth <= %d`, width))
			// Each part of a lane's title is on one line, and none is cut short.
			b.holds(fmt.Sprintf(`[...document.querySelectorAll("%s .lanes > span")].every((title) =>
				title.scrollWidth <= title.clientWidth && title.clientHeight < 2.5 * parseFloat(getComputedStyle(title).lineHeight))`, place))
		}
		b.visit("")
		b.holds(`document.querySelector("#worst .diagram")?.clientHeight < 700`)
	}
}

func TestDiagramDrawsADatabaseOutageAsAFault(t *testing.T) {
	trial := mailedTwice()
	trial.History.Marks[0] = history.Mark{Kind: history.StoreDown, At: trial.History.Marks[0].At, Text: "the database is cut off"}
	b := open(t, written(t, reportOf(trial)))
	b.visit("")
	b.texts("#worst .outage").Should(ConsistOf("✕ store down: the database is cut off"))
}

func TestDiagramOpensAFoldWithTheLanesItNeeds(t *testing.T) {
	b := open(t, written(t, reportOf(mailedTwice())))
	b.visit("")
	b.texts("#worst .lanes > span").ShouldNot(ContainElement(ContainSubstring("database")))
	b.click("#worst .gap summary")
	b.texts("#worst .gap .lanes > span").Should(ContainElement("the target's database"))
	b.texts("#worst .gap .statement").Should(ContainElement(ContainSubstring("BRPOP celery")))
}

func TestDiagramShowsTheLineThatSentARequest(t *testing.T) {
	s := newScript().deliver("a").attempt("k1", history.Committed).lost().attempt("k2", history.Committed)
	s.Requests[1].Source = history.Source{File: "shop/<b>tasks.py", Line: 38, Function: "<module>"}
	b := open(t, written(t, reportOf(s.trial("redelivery", "", violation("duplicate-effect", "key-changed")))))
	b.visit("")
	b.texts("#worst .source").Should(ConsistOf("<b>tasks.py:38"))
	b.click("#worst .request:has(.source) summary")
	b.texts("#worst .origin").Should(ConsistOf("Sent from shop/<b>tasks.py:38 in <module>"))
}
