package reports

import (
	"bufio"
	"encoding/xml"
	"fmt"
	"strings"

	"github.com/retrydrill/retrydrill/internal/phrase"
	"github.com/retrydrill/retrydrill/internal/result"
)

type junitCase struct {
	XMLName   xml.Name      `xml:"testcase"`
	Name      string        `xml:"name,attr"`
	Classname string        `xml:"classname,attr"`
	Time      string        `xml:"time,attr"`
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

// writeJUnit makes a suite of each scenario and a case of each trial. An inconclusive trial is an error,
// and so is a run that did not finish: CI must not show either as green.
func writeJUnit(w *bufio.Writer, o *overview) error {
	scenarios := o.Scenarios
	if cases := runCases(o); len(cases) > 0 {
		scenarios = append([]*scenario{{cell: cell{Name: "run", Entries: cases}}}, scenarios...)
	}
	var all []*entry
	for _, s := range scenarios {
		all = append(all, s.Entries...)
	}

	fmt.Fprint(w, xml.Header)
	encoder := xml.NewEncoder(w)
	encoder.Indent("", "  ")
	root := junitElement("testsuites", "retrydrill", all)
	if err := encoder.EncodeToken(root); err != nil {
		return err
	}
	facts := runProperties(o)
	for _, s := range scenarios {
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

func writeSuite(encoder *xml.Encoder, s *scenario, run result.Run, properties *junitProperties) error {
	suite := junitElement("testsuite", visible(s.Name), s.Entries)
	suite.Attr = append(suite.Attr, attribute("timestamp", run.Started.UTC().Format("2006-01-02T15:04:05")))
	if err := encoder.EncodeToken(suite); err != nil {
		return err
	}
	if err := encoder.Encode(properties); err != nil { // nil writes nothing
		return err
	}
	for _, e := range s.Entries {
		if err := encoder.Encode(testCase(e, run.Strict)); err != nil {
			return err
		}
	}
	return encoder.EncodeToken(suite.End())
}

func junitElement(element, name string, entries []*entry) xml.StartElement {
	counts, ms := tally{}, 0.0
	for _, e := range entries {
		counts[e.Verdict]++
		ms += e.Ms
	}
	return xml.StartElement{Name: xml.Name{Local: element}, Attr: []xml.Attr{
		attribute("name", name),
		attribute("tests", fmt.Sprint(len(entries))),
		attribute("failures", fmt.Sprint(counts[result.Fail])),
		attribute("errors", fmt.Sprint(counts[result.Inconclusive])),
		attribute("skipped", fmt.Sprint(counts[result.Skipped])),
		attribute("time", seconds(ms)),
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
		c.Failure = &junitProblem{excerpt(worst.Message + " (" + worst.Rule + ")"), visible(worst.Rule), text}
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
		line("  Observed: ", f.Observed)
		line("  Inferred: ", f.Inferred)
		line("  Fix: ", f.Mend)
		line("  Waived: ", f.Waived)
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
