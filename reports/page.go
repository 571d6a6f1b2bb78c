package reports

import (
	"bufio"
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"fmt"
	"html/template"
	"io/fs"
	"net/url"
	"strings"

	"github.com/retrydrill/retrydrill/internal/phrase"
	"github.com/retrydrill/retrydrill/internal/result"
)

//go:embed page
var assets embed.FS

var pageTemplate = template.Must(template.New("").Funcs(template.FuncMap{
	"text":        excerpt,
	"whole":       visible,
	"number":      phrase.Number,
	"counted":     phrase.Counted,
	"duration":    duration,
	"capitalised": capitalised,
	"join":        strings.Join,
	"link":        link,
}).ParseFS(assets, "page/*.html"))

// A page has the overview as plain HTML. Its script draws the trials from the data that follows.
type page struct {
	*overview
	Style  template.CSS
	Script template.JS
	// selections are the sets of trials that the overview links to.
	selections []selectedTrials
}

type selectedTrials struct {
	Title  string `json:"title"`
	Trials []int  `json:"trials"`
}

func writePage(w *bufio.Writer, o *overview) error {
	style, err := joined("page/*.css")
	if err != nil {
		return err
	}
	script, err := joined("page/*.js")
	if err != nil {
		return err
	}
	p := &page{overview: o, Style: template.CSS(style), Script: template.JS(script + "await start();\n")}
	if err := pageTemplate.ExecuteTemplate(w, "top", p); err != nil {
		return err
	}
	if err := p.writeData(w); err != nil {
		return err
	}
	return pageTemplate.ExecuteTemplate(w, "bottom", p)
}

// joined ends lines as a browser will before it checks their hash, whatever a checkout did to them.
func joined(pattern string) (string, error) {
	names, err := fs.Glob(assets, pattern)
	if err != nil {
		return "", err
	}
	var all strings.Builder
	for _, name := range names {
		text, err := assets.ReadFile(name)
		if err != nil {
			return "", err
		}
		all.Write(text)
	}
	return strings.ReplaceAll(all.String(), "\r\n", "\n"), nil
}

// CSP allows the page's own script and style, and nothing else: no request, and no markup made from a string.
func (p *page) CSP() string {
	hash := func(s string) string {
		sum := sha256.Sum256([]byte(s))
		return "'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
	}
	return "default-src 'none'; script-src " + hash(string(p.Script)) + "; style-src " + hash(string(p.Style)) +
		"; img-src data:; base-uri 'none'; form-action 'none'; require-trusted-types-for 'script'"
}

func link(e *entry) template.URL {
	return template.URL("#trial=" + strings.ReplaceAll(url.QueryEscape(e.Label), "%2F", "/"))
}

// An anchor leads to one trial, or to the list of several.
type anchor struct {
	URL  template.URL
	Text string
}

// Select returns an anchor for the trials, which the list will show under the title.
func (p *page) Select(title string, entries []*entry) anchor {
	if len(entries) == 1 {
		return anchor{link(entries[0]), entries[0].Label}
	}
	selected := selectedTrials{Title: excerpt(title)}
	for _, e := range entries {
		selected.Trials = append(selected.Trials, e.Index)
	}
	p.selections = append(p.selections, selected)
	return anchor{template.URL(fmt.Sprintf("#only=%d", len(p.selections))), phrase.Counted(len(entries), "trial")}
}

// Cells returns a scenario's cells. Variants beyond what a row can show, as an exploration has, are joined by verdict.
func (p *page) Cells(s *scenario) []*cell {
	const limit = 60
	if len(s.Variants) <= limit {
		return s.Variants
	}
	var cells []*cell
	for _, verdict := range verdicts {
		c := &cell{Name: string(verdict), Tally: tally{}}
		for _, e := range s.Entries {
			if e.Verdict == verdict {
				c.add(e)
			}
		}
		if c.Worst != nil {
			cells = append(cells, c)
		}
	}
	return cells
}

// Count says how many of a repeated variant's trials have its worst verdict.
func (c *cell) Count() string {
	if n := c.Tally[c.Worst.Verdict]; n < len(c.Entries) {
		return phrase.Number(n) + " of " + phrase.Number(len(c.Entries))
	}
	return "×" + phrase.Number(len(c.Entries))
}

// Verdicts lists the verdicts, worst first.
func (p *page) Verdicts() []result.Verdict { return verdicts }

// Trimmed counts the trials whose history was left out.
func (p *page) Trimmed() (n int) {
	for _, e := range p.Entries {
		if e.Trimmed {
			n++
		}
	}
	return n
}
