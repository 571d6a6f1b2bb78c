package reports

import (
	"bufio"
	"html/template"
)

const shownCauses = 30

var page = template.Must(template.New("").Parse(`<!doctype html><meta charset="utf-8"><title>retrydrill: {{.Verdict}}</title>
<meta http-equiv="Content-Security-Policy" content="default-src 'none'">
<h1>{{.Verdict}}: {{.Headline}}</h1><pre>{{.Error}}</pre>
{{range .Entries}}<details><summary>{{.Verdict}} {{.Label}}</summary><p>{{.Story}} {{.Reason}}
{{range .Findings}}<p><b>{{.Message}} ({{.Rule}})</b> {{.Observed}} {{.Inferred}} {{.Mend}}{{end}}
<table><tr><th>Effects at the destination<th>State left in the system<th>What the user saw
{{range .Operations}}<tr><td>{{len .Effects}}<td>{{.Stored.State}}<td>{{.Saw.State}}{{end}}</table>
{{with .History}}<ol>{{range .Requests}}<li>{{.Worker}}: {{.Route}} {{.Key}} {{.Outcome}} {{.Fault}}{{end}}</ol>{{end}}
<code>{{.Rerun}}</code></details>{{end}}`))

func writePage(w *bufio.Writer, o *overview) error { return page.Execute(w, o) }
