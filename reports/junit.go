package reports

import (
	"bufio"
	"encoding/xml"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/retrydrill/retrydrill/internal/phrase"
	"github.com/retrydrill/retrydrill/internal/problem"
	"github.com/retrydrill/retrydrill/internal/result"
)

type junitCase struct {
	XMLName   xml.Name      `xml:"testcase"`
	Name      string        `xml:"name,attr"`
	Classname string        `xml:"classname,attr"`
	Time      string        `xml:"time,attr"`
	File      string        `xml:"file,attr,omitempty"`
	Line      int           `xml:"line,attr,omitempty"`
	Failure   *junitProblem `xml:"failure"`
	Error     *junitProblem `xml:"error"`
	Skipped   *junitProblem `xml:"skipped"`
	Out       string        `xml:"system-out,omitempty"`
}

type junitProblem struct {
	Message string `xml:"message,attr"`
	Type    string `xml:"type,attr,omitempty"`
	Text    string `xml:",chardata"`
}

type junitProperties struct {
	XMLName    xml.Name        `xml:"properties"`
	Properties []junitProperty `xml:"property"`
}

type junitProperty struct {
	Name  string `xml:"name,attr"`
	Value string `xml:"value,attr"`
}

type junitSuite struct {
	name  string
	cases []junitCase
	ms    float64
}

// writeJUnit makes a failed case of each new problem, so that CI counts problems. Then it makes a suite of each scenario
// and a case of each trial. An inconclusive trial is an error, and so is a run that did not finish: CI must not show either as green.
func writeJUnit(w *bufio.Writer, o *overview) error {
	suites := []junitSuite{trialSuite("run", runCases(o), o), problemSuite(o)}
	for _, s := range o.Scenarios {
		suites = append(suites, trialSuite(s.Name, s.Entries, o))
	}
	suites = slices.DeleteFunc(suites, func(s junitSuite) bool { return len(s.cases) == 0 })
	all := junitSuite{name: "retrydrill"}
	for _, s := range suites {
		all.cases, all.ms = append(all.cases, s.cases...), all.ms+s.ms
	}

	fmt.Fprint(w, xml.Header)
	encoder := xml.NewEncoder(w)
	encoder.Indent("", "  ")
	root := all.element("testsuites")
	if err := encoder.EncodeToken(root); err != nil {
		return err
	}
	facts := runProperties(o)
	for _, s := range suites {
		if err := writeSuite(encoder, s, o.Run, facts); err != nil {
			return err
		}
		facts = nil
	}
	if err := encoder.EncodeToken(root.End()); err != nil {
		return err
	}
	return encoder.Close()
}

func trialSuite(name string, entries []*entry, o *overview) junitSuite {
	s := junitSuite{name: visible(name)}
	for _, e := range entries {
		s.cases, s.ms = append(s.cases, testCase(e, o.Run.Strict)), s.ms+e.Ms
	}
	return s
}

func problemSuite(o *overview) junitSuite {
	s := junitSuite{name: "problems"}
	for _, p := range o.Cards {
		c := junitCase{Name: excerpt(p.Name()), Classname: "retrydrill.problems", Time: seconds(0)}
		if p.Rule == problem.Assertion {
			c.Name = p.Entries[0].Label
		}
		if len(p.Code) > 0 {
			c.File, c.Line = visible(path.Join(path.Dir(o.Run.Config), p.Code[0].File)), p.Code[0].Line
		}
		told := &junitProblem{Message: excerpt(p.Message + " (" + p.Rule + ")"), Type: visible(p.Rule), Text: visible(p.KnownElsewhere())}
		for _, cause := range p.Causes {
			told.Text += "\nIn " + phrase.Some(labels(cause.Entries)) + ":\n" + plainOutcome(cause.Example, []result.Finding{cause.Finding})
		}
		if told.Text = strings.TrimLeft(told.Text, "\n"); p.IsNew() {
			c.Failure = told
		} else {
			c.Skipped = &junitProblem{Message: capitalised(string(p.State)) + ": " + told.Message, Text: told.Text}
		}
		s.cases = append(s.cases, c)
	}
	return s
}

func labels(entries []*entry) (all []string) {
	for _, e := range entries {
		all = append(all, e.Label)
	}
	return all
}

// runCases tell of trials that the report lacks. They are cases, since CI systems seldom show properties.
func runCases(o *overview) (cases []*entry) {
	if o.Error != "" {
		cases = append(cases, &entry{Label: "run", Trial: &result.Trial{Scenario: "run", Verdict: result.Inconclusive, Reason: o.Error}})
	}
	if notRun := phrase.NotRun(o.Report); notRun != "" {
		cases = append(cases, &entry{Label: "not run", Trial: &result.Trial{Scenario: "run", Verdict: result.Skipped, Reason: notRun}})
	}
	return cases
}

// runProperties go into the first suite, since JUnit has no place for facts about a whole run.
func runProperties(o *overview) *junitProperties {
	properties := []junitProperty{{"verdict", visible(o.VerdictLine())}}
	for _, note := range o.Notes {
		properties = append(properties, junitProperty{"note", visible(note)})
	}
	return &junitProperties{Properties: properties}
}

func writeSuite(encoder *xml.Encoder, s junitSuite, run result.Run, properties *junitProperties) error {
	suite := s.element("testsuite")
	suite.Attr = append(suite.Attr, attribute("timestamp", run.Started.UTC().Format("2006-01-02T15:04:05")))
	if err := encoder.EncodeToken(suite); err != nil {
		return err
	}
	if err := encoder.Encode(properties); err != nil { // nil writes nothing
		return err
	}
	if err := encoder.Encode(s.cases); err != nil {
		return err
	}
	return encoder.EncodeToken(suite.End())
}

func (s junitSuite) element(name string) xml.StartElement {
	var failures, errors, skipped int
	for _, c := range s.cases {
		switch {
		case c.Failure != nil:
			failures++
		case c.Error != nil:
			errors++
		case c.Skipped != nil:
			skipped++
		}
	}
	return xml.StartElement{Name: xml.Name{Local: name}, Attr: []xml.Attr{
		attribute("name", s.name),
		attribute("tests", fmt.Sprint(len(s.cases))),
		attribute("failures", fmt.Sprint(failures)),
		attribute("errors", fmt.Sprint(errors)),
		attribute("skipped", fmt.Sprint(skipped)),
		attribute("time", seconds(s.ms)),
	}}
}

func attribute(name, value string) xml.Attr {
	return xml.Attr{Name: xml.Name{Local: name}, Value: value}
}

func seconds(ms float64) string { return fmt.Sprintf("%.3f", ms/1000) }

func testCase(e *entry, strict bool) junitCase {
	c := junitCase{Name: e.Label, Classname: "retrydrill." + visible(e.Scenario), Time: seconds(e.Ms)}
	findings := e.findings(strict)
	text := plainOutcome(e, findings)
	switch e.Verdict {
	case result.Fail:
		worst := findings[0]
		c.Skipped = &junitProblem{Message: excerpt("Failed, and is counted under problems: " + worst.Message + " (" + worst.Rule + ")"), Text: text}
	case result.Inconclusive:
		c.Error = &junitProblem{excerpt(e.Reason), string(e.Verdict), text}
		if e.OnlyAsks() {
			c.Error.Message, c.Error.Type = excerpt(e.waitsFor[0].headlineIn(e)), "question"
		}
	case result.Skipped:
		c.Skipped = &junitProblem{Message: excerpt(e.Reason), Text: text}
	default:
		c.Out = text
	}
	return c
}

// headlineIn asks the question in the case of its example. The cases of the other trials point there.
func (q *question) headlineIn(e *entry) string {
	if q.Example != e {
		return "Waits for the answer to the question in " + q.Example.Label
	}
	return "Question: " + q.Text + " (" + phrase.Counted(len(q.Entries), "trial") + ")"
}

// plainOutcome tells a trial's outcome in plain text; it is empty when there is nothing to tell.
func plainOutcome(e *entry, findings []result.Finding) string {
	var text strings.Builder
	line := func(label, value string) {
		if value != "" {
			text.WriteString(label + value + "\n")
		}
	}
	for _, f := range findings {
		line(string(f.Severity)+": ", f.Message+" ("+f.Rule+")")
		line("  Code: ", phrase.Code(f.Code))
		line("  Observed: ", f.Observed)
		line("  Likely cause: ", f.Inferred)
		line("  Fix: ", f.Mend)
		line("  Waived: ", f.Waived)
		line("  Not waived: ", f.NotWaived)
	}
	if len(findings) == 0 || findings[0].Observed != e.Reason {
		line("Reason: ", e.OtherReason())
	}
	for _, q := range e.waitsFor {
		line("", q.headlineIn(e))
		if q.Example == e {
			line("  Observed: ", q.Observed)
			line("  ", strings.ReplaceAll(phrase.Answers(q.Question), "\n", "\n  "))
		}
	}
	line("Waived: ", e.Waived)
	for _, note := range e.Notes {
		line("Note: ", note)
	}
	for _, op := range e.Operations {
		if op.Unfinished {
			line("Left unfinished: ", op.ID)
		}
	}
	line("Aimed at ", e.Write)
	if text.Len() > 0 && e.Verdict != result.Skipped {
		line("Rerun: ", e.Rerun)
	}
	return visible(text.String())
}
