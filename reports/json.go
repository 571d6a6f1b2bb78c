package reports

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"

	"github.com/retrydrill/retrydrill/internal/result"
)

// Beyond this many trials nobody reads report.json by eye, and each trial takes one line.
const indentedTrials = 1000

func writeJSON(w *bufio.Writer, o *overview) error {
	head, err := json.MarshalIndent(struct {
		Headline string `json:"headline"`
		*result.Report
		Trials []result.Trial `json:"trials,omitempty"` // hides the report's, which follow one at a time
	}{Headline: o.VerdictLine(), Report: o.Report}, "", "  ")
	if err != nil {
		return err
	}
	fmt.Fprintf(w, "%s,\n  \"trials\": [", bytes.TrimSuffix(head, []byte("\n}")))
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	if len(o.Trials) <= indentedTrials {
		encoder.SetIndent("    ", "  ")
	}
	separator := ""
	for _, t := range o.Trials {
		if t.Findings == nil {
			t.Findings = []result.Finding{}
		}
		text.Reset()
		if err := encoder.Encode(t.Unfolded()); err != nil {
			return fmt.Errorf("trial %s: %w", t.Name(), err)
		}
		fmt.Fprintf(w, "%s\n    %s", separator, bytes.TrimSpace(text.Bytes()))
		separator = ","
	}
	fmt.Fprint(w, "\n  ]\n}\n")
	return nil
}
