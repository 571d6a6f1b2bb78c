package pgserver

import (
	"regexp"
	"slices"
	"strings"
)

// timeUse is what some SQL does about the time.
type timeUse struct {
	// rewritten calls a function of clock.sql in place of each keyword such as CURRENT_TIMESTAMP.
	rewritten string
	// reads is set if it asks for the time.
	reads bool
	// literal is set if it does so by a text such as 'now', which nothing can move.
	literal string
}

var (
	timeKeywords  = strings.Fields("current_timestamp current_date current_time localtimestamp localtime")
	timeFunctions = strings.Fields("now transaction_timestamp statement_timestamp clock_timestamp timeofday age")
	timeLiterals  = strings.Fields("'now' 'today' 'tomorrow' 'yesterday'")
	timeTypes     = strings.Fields("timestamp timestamptz date time timetz zone")
	keywordInText = regexp.MustCompile(`\b(` + strings.Join(timeKeywords, "|") + `)\b`)
	// After these, a keyword is the name of a column, or of a variable in a function.
	beforeNames = []string{"as", ".", ";", "declare", "begin", "into"}
)

func readTimeUse(sql string) timeUse {
	var use timeUse
	use.rewritten = use.read(sql)
	return use
}

// read returns the SQL rewritten, and notes the rest.
func (u *timeUse) read(sql string) string {
	all := tokens(sql)
	var meant []*token
	for i := range all {
		if all[i].kind != blank {
			meant = append(meant, &all[i])
		}
	}
	lower := make([]string, len(meant)+4) // with two empty words at each end
	for i, t := range meant {
		lower[i+2] = strings.ToLower(t.text)
	}
	for i, t := range meant {
		earlier, before, this, after, later := lower[i], lower[i+1], lower[i+2], lower[i+3], lower[i+4]
		switch {
		case slices.Contains(timeKeywords, this) && !slices.Contains(beforeNames, before) && after != ":=":
			u.reads, t.text = true, call(this, before, after)
		case slices.Contains(timeFunctions, this) && after == "(":
			u.reads = true
		case slices.Contains(timeLiterals, this) && (slices.Contains(timeTypes, before) || isCastToTime(after, later)):
			u.reads, u.literal = true, this
		case t.kind == quoted && (before == "as" || before == "do" || (earlier == "language" && before == "plpgsql")):
			t.text = u.readBody(t.text)
		case t.kind == quoted && keywordInText.MatchString(this) && slices.Contains(lower, "execute"):
			u.reads, u.literal = true, "'"+keywordInText.FindString(this)+"', which EXECUTE may run"
		}
	}
	var joined strings.Builder
	for _, t := range all {
		joined.WriteString(t.text)
	}
	return joined.String()
}

func isCastToTime(operator, kind string) bool {
	return (operator == "::" || operator == "as") && slices.Contains(timeTypes, kind)
}

// call returns what stands for a keyword between two tokens.
func call(keyword, before, after string) string {
	switch {
	case after == "(": // a precision
		return `pg_catalog."` + keyword + `"`
	case keyword == "current_timestamp" && before == "default": // a dump of this schema works on any server
		return "now()"
	}
	return `pg_catalog."` + keyword + `"()`
}

// readBody is read for the code of a function, in its quotes.
func (u *timeUse) readBody(text string) string {
	if tag := dollarTag.FindString(text); tag != "" {
		return tag + u.read(text[len(tag):len(text)-len(tag)]) + tag
	}
	body := u.read(strings.ReplaceAll(text[1:len(text)-1], "''", "'"))
	return "'" + strings.ReplaceAll(body, "'", "''") + "'"
}
