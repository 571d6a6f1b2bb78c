package reports

import (
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	. "github.com/onsi/gomega"

	"github.com/retrydrill/retrydrill/internal/history"
	"github.com/retrydrill/retrydrill/internal/result"
)

func TestPageOverview(t *testing.T) {
	b := open(t, written(t, mixed()))
	b.visit("")
	b.texts("h1").Should(ConsistOf("FAIL 3 new problems, 1 waived; 3 of 7 trials failed promise at-most-once, 0 operations left unfinished"))
	b.texts(".totals > :first-child dd").Should(ConsistOf("7 3 failed, 1 inconclusive, 3 passed; 1 more skipped"))
	b.texts(".cause.fail h3").Should(HaveExactElements("headline of duplicate-effect", "headline of retry-storm", "an assertion failed"))
	b.texts(".cause:first-of-type .observed dd").Should(ConsistOf("what was seen"))
	b.texts(".cause:first-of-type .inferred dd").Should(ConsistOf("what is guessed"))
	b.texts("#worst .note.extra").Should(ConsistOf("▲ DUPLICATE payment pay_2"))
	b.texts(".caveats .tag").Should(HaveExactElements("inconclusive", "blocked host", "unrouted request", "warning", "skipped", "watched"))
	b.texts(".policy dd").Should(ContainElements("not observed", ContainSubstring("No: another key after the worker was stopped")))
	b.texts(".queued").Should(ConsistOf(MatchRegexp(`manual-review unknown .* amount 4200 .*\[ { "n": 1 } \].*connection reset`)))
	b.holds(`new Set([...document.querySelectorAll(".legend span")].map((e) => getComputedStyle(e, "::before").content)).size === 4`)
}

func TestPageFilters(t *testing.T) {
	b := open(t, written(t, mixed()))
	b.visit("")
	b.texts(".trial").Should(HaveLen(8))
	b.click(`[data-verdict="fail"]`)
	b.texts(".trial .name").Should(HaveExactElements("outage/503", "worker-restart/kill", "spec/pays once & only once"))
	b.press("/RETRY-storm")
	b.texts(".trial .name").Should(ConsistOf("outage/503"))

	b.do(chromedp.Reload())
	b.texts(".trial .name").Should(ConsistOf("outage/503"), "the address keeps the filter")
	b.click("#shown a")
	b.texts(".trial").Should(HaveLen(8))
	b.click(`.policy a[href="#only=1"]`)
	b.texts(".trial").Should(HaveLen(5))
	b.press("/nothing like this")
	b.texts("#list").Should(ConsistOf("No trial matches."))
}

func TestPageTellsATrial(t *testing.T) {
	b := open(t, written(t, mixed()))
	b.visit("#trial=worker-restart/kill")
	b.texts(".trial[open] .outcome > div").Should(HaveExactElements(
		"EFFECTS AT THE DESTINATION 2 payments ● pay_1 ▲ pay_2 duplicate",
		HavePrefix("STATE LEFT IN THE SYSTEM confirmed"),
		HavePrefix("WHAT THE USER SAW confirmed"),
	))
	b.texts(".trial[open] .lanes > span").Should(HaveExactElements("worker a", "worker b", "network", "destination shop"))
	b.texts(".trial[open] .track").Should(HaveExactElements(
		HaveSuffix("Delivery 1"), HaveSuffix("Attempt 1 POST /pay key key-one"), "● commit payment pay_1", ContainSubstring("response lost"),
		ContainSubstring("killed"), ContainSubstring("time jump"), HaveSuffix("Delivery 2"), HaveSuffix("new key key-two parameters changed"),
		"▲ DUPLICATE payment pay_2", HaveSuffix("200"), HaveSuffix("Reply: confirmed"), HaveSuffix("Status: confirmed"),
	))
	b.click(".trial[open] .request:has(mark) summary")
	b.texts(".trial[open] .changes del").Should(HaveExactElements("key-one", "4200"))
	b.texts(".trial[open] .changes ins").Should(HaveExactElements("key-two", "4300"))
	b.click(".trial[open] details.extra summary")
	b.texts(".trial[open] details.extra pre").Should(ConsistOf("paying again"))
	b.texts(".trial[open] .rerun code").Should(ConsistOf("retrydrill run --scenario worker-restart/kill"))

	b.click(".grid > div:last-child a")
	b.texts(".trial[open] .reason").Should(ConsistOf("Failed: Expected 2 to equal 1"))
	b.visit("#trial=no/such")
	b.texts("#shown").Should(ConsistOf(HavePrefix("No trial here is named no/such.")))
}

func TestPageTellsNotesCallsBatchesAndAnyMark(t *testing.T) {
	finished := newScript().deliver("a").attempt("k", history.Committed).trial("redelivery", "")
	b := open(t, written(t, reportOf(annotated().Trials[0], finished)))
	b.visit("")
	b.texts(".trial").Should(HaveLen(2))
	b.click(".totals .unfinished a")
	b.texts(".trial > summary").Should(ConsistOf("pass outage/503-write-3 write 3 of 3: POST /refunds unfinished The outage was cut short. 2 effects"))
	b.click(".trial > summary")
	b.texts(".trial .remark").Should(ConsistOf("Note: The outage was cut short."))
	b.texts(".trial .outcome mark").Should(ContainElement("left unfinished"))
	b.texts(".trial .track").Should(HaveExactElements(
		HaveSuffix("Delivery 1"), HaveSuffix("Call POST /token"), HaveSuffix("fault: toxic · 200"), ContainSubstring("Attempt 1 "),
		"● commit 2 × payment", HaveSuffix("200"), HaveSuffix("unreachable: connections are refused"), HaveSuffix("waited: it had exited"),
		HaveSuffix("cut short: after 10 attempts"), HaveSuffix("of a later version"), HaveSuffix("Status: not readable (exit 2)"),
	))
	b.click(".trial .commit summary")
	b.texts(".trial .commit pre").Should(ConsistOf("pay_1 pay_2"))
}

func TestPageGivesEachRoleALane(t *testing.T) {
	s := newScript().deliver("a").attempt("k1", history.Committed).lost().attempt("k2", history.Committed).lookup()
	trial := s.trial("redelivery", "", violation("duplicate-effect", "key-changed"))
	trial.History.Requests[0].Role, trial.History.Requests[1].Role = "web", "<i>jobs"
	b := open(t, written(t, reportOf(trial)))
	b.visit("#trial=redelivery")
	b.texts(".trial .lanes > span").Should(HaveExactElements("worker a", "a's <i>jobs", "a's web", "network", "destination shop"))
	const lanesOfArrows = `[...document.querySelectorAll(".trial .request .arrow")].map((e) => e.style.getPropertyValue("--from") / 2 - 1)`
	evaluated[[]int](b, lanesOfArrows).Should(HaveExactElements(2, 1, 0))
}

func TestPageKeepsTheDuplicateInView(t *testing.T) {
	s := newScript().deliver("a").attempt("k1", history.Committed).lost()
	for range 100 {
		s.deliver("a").lookup()
	}
	s.attempt("k2", history.Committed)
	for range 100 {
		s.deliver("a").lookup()
	}
	b := open(t, written(t, reportOf(s.trial("redelivery", "", violation("duplicate-effect", "key-changed")))))
	b.visit("")
	b.texts("#worst :is(.commit, .gap)").Should(HaveExactElements(
		HaveSuffix("commit payment pay_1"), HaveSuffix("more events"), HaveSuffix("DUPLICATE payment pay_2"), HaveSuffix("more events"),
	))
	b.holds(`[...document.querySelectorAll("#worst, #worst .diagram")].every((e) => e.scrollHeight <= e.clientHeight && e.clientHeight < 900)`)
	b.click("#worst .gap summary")
	b.texts("#worst .gap .request").ShouldNot(BeEmpty())
}

func TestPageByKeyboard(t *testing.T) {
	b := open(t, written(t, mixed()))
	b.visit("")
	b.texts(".trial").Should(HaveLen(8))
	b.press("jjjk" + kb.Enter)
	b.texts(".trial[open]:has(.body) .name").Should(ConsistOf("worker-restart/kill"))
	b.holds(`location.hash === "#trial=worker-restart/kill"`)
	b.press(kb.Tab + kb.Enter)
	b.texts(".trial[open] details[open]").Should(HaveLen(1))
	b.press(kb.Escape)
	b.texts(".trial[open]").Should(BeEmpty())
	b.press("/key-exp" + kb.Enter + kb.Enter)
	b.texts(".trial[open] .reason").Should(ConsistOf("Inconclusive: set target.clock"))
}

func TestPageCollapsesRepetition(t *testing.T) {
	s := newScript().deliver("a")
	for range 1000 {
		s.attempt("k", history.Unavailable)
	}
	s.attempt("k", history.Committed).reply(history.Pending)
	for range 50 {
		s.status(history.Pending)
	}
	b := open(t, written(t, reportOf(s.status(history.Confirmed).trial("outage", ""))))
	b.visit("#trial=outage")
	b.texts(".trial .track").Should(HaveExactElements(
		HaveSuffix("Delivery 1"), ContainSubstring("Attempt 1 "), HaveSuffix("503 unavailable"), ContainSubstring("998 more times"),
		ContainSubstring("Attempt 1000 "), HaveSuffix("503 unavailable"), ContainSubstring("Attempt 1001 "), ContainSubstring("commit"), HaveSuffix("200"),
		HaveSuffix("Reply: pending"), ContainSubstring("Status: pending read 50 times"), HaveSuffix("Status: confirmed"),
	))
	b.click(".loop summary")
	b.texts(".loop .request").Should(ContainElement(ContainSubstring("Attempt 2 ")))
}

func TestPageOnOtherScreens(t *testing.T) {
	const background = `getComputedStyle(document.body).backgroundColor.match(/\d+/)[0]`
	b := open(t, written(t, mixed()))
	b.screen(360, "dark")
	b.visit("")
	b.unfold()
	b.holds(`document.documentElement.scrollWidth <= 360`)
	b.holds(background + " < 50")
	b.click("#theme")
	b.holds(background + " > 200")
}

func TestTextStaysTextInThePage(t *testing.T) {
	b := open(t, written(t, hostile()))
	b.visit("")
	b.unfold()
	b.texts("img, body style, main script, iframe, a:not([href^='#'])").Should(BeEmpty())
	b.texts(".trial").Should(HaveLen(8))
	for _, place := range []string{".error", "#exploration", ".cause .observed", ".trial .observed", ".changes ins", ".detail pre", ".queued", ".lanes", "#notes", ".remark", ".writes"} {
		b.texts(place).Should(ContainElement(ContainSubstring(markupText+" ``` # title ␀␛[2J\uFFFD\uFFFD")), place)
	}
	b.visit("")
	b.click(".cause .where a")
	b.texts(".trial[open] .name").Should(ConsistOf(ContainSubstring("spec" + markupText)))
}

func TestPageOfARunThatCouldNotStart(t *testing.T) {
	r := reportOf()
	r.Error = "the fake saw no write"
	r.Conclude()
	b := open(t, written(t, r))
	b.visit("")
	b.texts("h1").Should(ConsistOf("INCONCLUSIVE The run did not finish"))
	b.texts(".error pre").Should(ConsistOf(r.Error))
}

func TestPageTellsOverlappingRequestsApart(t *testing.T) {
	b := open(t, written(t, readStored(t)))
	b.visit("#trial=concurrent-workers/after-key")
	b.texts(".trial .gate").Should(HaveExactElements(HavePrefix("attempt 1 held"), "attempt 1 released"))
	b.texts(".trial .response .label").Should(HaveExactElements(HaveSuffix("200"), HaveSuffix("200 (to attempt 1)")))
}

func TestPageTellsStatements(t *testing.T) {
	s := newScript().deliver("a")
	for i, name := range []string{"SELECT state FROM job", "UPDATE job", "COMMIT"} {
		s.Statements = append(s.Statements, history.Statement{
			N: i + 1, Worker: "a", Name: name, SQL: name + " <b>", Values: []string{"<i>"}, Arrived: s.tick(), Answered: s.tick(),
			Result: history.Result{Text: strings.Fields(name)[0], Committed: name == "COMMIT"},
		})
	}
	plain := s.History
	s.Statements = slices.Clone(s.Statements)
	s.Statements[2].Fault, s.Statements[2].Lost = "close", true
	report := mixed()
	report.Trials = []result.Trial{
		{Scenario: "clean", Verdict: result.Pass, History: &plain}, {Scenario: "store-failure", Position: 1, Verdict: result.Pass, History: &s.History},
	}
	b := open(t, written(t, report))
	b.visit("#trial=clean")
	b.texts(".trial[open] .track").Should(HaveExactElements(HaveSuffix("Delivery 1"), "⋯ 3 statements, with 1 commit"))

	b.visit("#trial=store-failure")
	b.texts(".trial[open] .lanes > span").Should(ContainElement("the target's database"))
	b.texts(".trial[open] .track").Should(HaveExactElements(
		HaveSuffix("Delivery 1"), HaveSuffix("SELECT state FROM job SELECT"), HaveSuffix("UPDATE job UPDATE"), HaveSuffix("COMMIT"),
		HaveSuffix("reply lost · COMMIT ● commit"),
	))
	b.click(".trial[open] .result summary")
	b.texts(".trial[open] .result .detail").Should(ConsistOf(HavePrefix("COMMIT <b> Values <i>")))
}
