package redact

import "github.com/retrydrill/retrydrill/internal/history"

// Call redacts a request.
func (s *Secrets) Call(c *history.Call) {
	s.Credentials(c.Header)
	c.Route, c.URL, c.Body = s.Value(c.Route), s.Text(c.URL), s.Text(c.Body)
	c.Key, c.IgnoredKey = s.Value(c.Key), s.Value(c.IgnoredKey)
	c.Header, c.Params = s.values(c.Header), s.values(c.Params)
}

// Response redacts an answer.
func (s *Secrets) Response(r *history.Response) {
	r.Header, r.Body = s.values(r.Header), s.Text(r.Body)
	calls := r.Calls
	r.Calls = nil
	for _, call := range calls {
		call.Arguments = s.Value(call.Arguments)
		r.Calls = append(r.Calls, call)
	}
}

// Effect redacts an effect, whose ids the target may have chosen.
func (s *Secrets) Effect(e *history.Effect) {
	e.ID, e.Parent, e.Params = s.Value(e.ID), s.Value(e.Parent), s.values(e.Params)
	e.Recipient = s.Value(e.Recipient)
	aliases := e.Aliases
	e.Aliases = nil
	for _, alias := range aliases {
		e.Aliases = append(e.Aliases, s.Value(alias))
	}
}

// Statement redacts a statement, and keeps only the start of its values.
func (s *Secrets) Statement(statement *history.Statement) {
	const mostValues, longestValue = 24, 200
	statement.Name, statement.SQL = Clip(s.Text(statement.Name), longestValue), s.Text(statement.SQL)
	values := statement.Values[:min(len(statement.Values), mostValues)]
	statement.Values = nil
	for _, value := range values {
		statement.Values = append(statement.Values, Clip(s.Text(value), longestValue))
	}
	s.Result(&statement.Result)
}

// Result redacts a database's answer, as an error may quote values.
func (s *Secrets) Result(r *history.Result) { r.Text = s.Text(r.Text) }

// History goes over every text that came from the target, with all the secrets that are known by now.
func (s *Secrets) History(h *history.History) {
	for i := range h.Requests {
		s.Call(&h.Requests[i].Call)
		s.Response(&h.Requests[i].Response)
	}
	for i := range h.Effects {
		s.Effect(&h.Effects[i])
	}
	for i := range h.Statements {
		s.Statement(&h.Statements[i])
	}
	for i := range h.Claims {
		c := &h.Claims[i]
		c.Text, c.Receipt, c.Attempts, c.Evidence = s.Text(c.Text), s.Value(c.Receipt), s.Text(c.Attempts), s.Text(c.Evidence)
		c.How, c.Unread = s.Text(c.How), s.Text(c.Unread)
	}
	for i := range h.Readings {
		r := &h.Readings[i]
		r.Error = s.Text(r.Error)
		for j, row := range r.Rows {
			r.Rows[j] = history.Row{ID: s.Value(row.ID), Text: s.Text(row.Text)}
		}
	}
	for i := range h.Clocks {
		h.Clocks[i].Name = s.Text(h.Clocks[i].Name)
	}
	for i := range h.Marks {
		h.Marks[i].Text = s.Text(h.Marks[i].Text)
	}
}

func (s *Secrets) values(values map[string]string) map[string]string {
	if len(values) == 0 {
		return nil
	}
	redacted := make(map[string]string, len(values))
	for name, value := range values {
		redacted[s.Value(name)] = s.Value(value)
	}
	return redacted
}
