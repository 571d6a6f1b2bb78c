package reports

import (
	"bufio"
	"compress/gzip"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/retrydrill/retrydrill/internal/history"
	"github.com/retrydrill/retrydrill/internal/result"
)

const (
	// A block of trials is unpacked as a whole when one of them is opened.
	blockBytes = 3 << 20
	// A report of up to plainTrials keeps its index, and plainBytes of its trials, readable in the file's source.
	plainTrials = 2000
	plainBytes  = 4 << 20
)

// A row is what the list needs to show, filter and find a trial.
type row struct {
	Label   string         `json:"label"`
	Verdict result.Verdict `json:"verdict"`
	// Remarks are the trial's findings, worst first, its reason, its questions and its notes.
	Remarks    []string `json:"remarks,omitempty"`
	Write      string   `json:"write,omitempty"`
	Effects    int      `json:"effects"`
	Unfinished bool     `json:"unfinished,omitempty"`
	Waived     bool     `json:"waived,omitempty"`
	Known      bool     `json:"known,omitempty"`
	// Review is set when the trial belongs in the review queue.
	Review bool `json:"review,omitempty"`
}

type index struct {
	Strict     bool             `json:"strict"`
	Rows       []row            `json:"rows"`
	Selections []selectedTrials `json:"selections"`
	// Blocks lists the rows whose trials each block holds.
	Blocks [][]int `json:"blocks"`
}

// writeData writes every trial whole, in blocks, and then the index.
func (p *page) writeData(w *bufio.Writer) error {
	small, plain := len(p.Entries) <= plainTrials, 0
	x := index{Strict: p.Run.Strict, Rows: []row{}, Selections: p.selections, Blocks: [][]int{}}
	var ordered []*entry // trials of one variant are alike, and pack better side by side
	for _, s := range p.Scenarios {
		for _, v := range s.Variants {
			ordered = append(ordered, v.Entries...)
		}
	}
	var lines []string
	var members []int
	size := 0
	for i, e := range ordered {
		line, err := json.Marshal(e.Unfolded())
		if err != nil {
			return fmt.Errorf("trial %s: %w", e.Label, err)
		}
		lines, members, size = append(lines, string(line)), append(members, e.Index), size+len(line)
		if size < blockBytes && i < len(ordered)-1 {
			continue
		}
		plain += size
		if err := writeBlock(w, fmt.Sprint("block-", len(x.Blocks)), lines, small && plain <= plainBytes); err != nil {
			return err
		}
		x.Blocks, lines, members, size = append(x.Blocks, members), nil, nil, 0
	}
	for _, e := range p.Entries {
		x.Rows = append(x.Rows, e.row(p.Run.Strict))
	}
	text, err := json.Marshal(x)
	if err != nil {
		return err
	}
	return writeBlock(w, "index", []string{string(text)}, small)
}

func (e *entry) row(strict bool) row {
	r := row{Label: e.Label, Verdict: e.Verdict, Write: excerpt(e.Write), Effects: e.Effects, Waived: e.hasWaiver(), Review: e.needsReview()}
	r.Unfinished, r.Known = e.leftUnfinished(), e.hasKnown()
	if reason := e.OtherReason(); reason != "" && e.Verdict != result.Fail {
		r.Remarks = append(r.Remarks, excerpt(reason))
	}
	for _, q := range e.waitsFor {
		r.Remarks = append(r.Remarks, excerpt(q.Text))
	}
	for _, f := range e.findings(strict) {
		if remark := excerpt(f.Message) + " (" + f.Rule + ")"; !slices.Contains(r.Remarks, remark) {
			r.Remarks = append(r.Remarks, remark)
		}
	}
	for _, note := range e.Notes {
		r.Remarks = append(r.Remarks, excerpt(note))
	}
	return r
}

// needsReview reports whether an operation stayed unknown, or was unknown when an operator looked.
func (e *entry) needsReview() bool {
	if slices.ContainsFunc(e.Operations, func(op result.Operation) bool { return op.Unknown }) {
		return true
	}
	h := e.Unfolded().History
	return h != nil && slices.ContainsFunc(h.Claims, func(c history.Claim) bool {
		return c.Review && (c.State == history.Unknown || c.State == history.Pending)
	})
}

// writeBlock takes lines of JSON. They cannot end the element, since encoding/json escapes every "<".
func writeBlock(w *bufio.Writer, id string, lines []string, plain bool) error {
	if plain {
		fmt.Fprintf(w, "<script type=\"application/x-ndjson\" id=%q>%s</script>\n", id, strings.Join(lines, "\n"))
		return nil
	}
	fmt.Fprintf(w, "<script type=\"application/gzip\" id=%q>", id)
	letters := base64.NewEncoder(base64.StdEncoding, w)
	packed := gzip.NewWriter(letters)
	if err := json.NewEncoder(packed).Encode(pack(lines)); err != nil {
		return err
	}
	if err := packed.Close(); err != nil {
		return err
	}
	if err := letters.Close(); err != nil {
		return err
	}
	fmt.Fprint(w, "</script>\n")
	return nil
}
