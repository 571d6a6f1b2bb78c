// Package content reads what is in the fields of a request: the operation's values, ids, numbers and words.
// It lets the fields of one trial be compared with those of another.
package content

import (
	"regexp"
	"slices"
	"strings"

	"github.com/retrydrill/retrydrill/internal/history"
)

// The variables that stand for an operation's values.
const (
	Op     = "${DRILL_OP}"
	Tenant = "${DRILL_TENANT}"
	Text   = "${DRILL_TEXT}"
	Email  = "${DRILL_EMAIL}"
	Name   = "${DRILL_NAME}"
	Phone  = "${DRILL_PHONE}"
)

// Values are the texts that the harness made for an operation, in lower case, each with its variable.
type Values []value

type value struct{ variable, text string }

// shortestRandomPart keeps a part that could turn up by chance from standing for its value.
const shortestRandomPart = 6

// ValuesOf lists an operation's ids and texts. After them come their random parts,
// which are still there when a target has encoded the "@" or dropped the "Order-".
func ValuesOf(op history.Operation) Values {
	var whole, parts Values
	for _, v := range (Values{
		{Op, op.ID}, {Tenant, op.Tenant}, {Text, op.Params.Text}, {Email, op.Params.Email}, {Name, op.Params.Name}, {Phone, op.Params.Phone},
	}) {
		if v.text == "" {
			continue
		}
		v.text = lower(v.text)
		whole = append(whole, v)
		part, _, _ := strings.Cut(v.text, "@")
		part = part[strings.LastIndex(part, "-")+1:]
		if part != v.text && len(part) >= shortestRandomPart {
			parts = append(parts, value{v.variable, part})
		}
	}
	return append(whole, parts...)
}

// AllValuesOf lists the values of some operations, with those of their changed parameters.
func AllValuesOf(ops ...history.Operation) Values {
	var values Values
	for _, op := range ops {
		values = slices.Concat(values, ValuesOf(op), ValuesOf(history.Operation{Params: op.Changed}))
	}
	// Whole values go before their parts.
	slices.SortStableFunc(values, func(a, b value) int { return len(b.text) - len(a.text) })
	return values
}

// lower changes only ASCII letters, so that every byte keeps its place.
func lower(text string) string {
	lowered := []byte(text)
	for i, c := range lowered {
		if c >= 'A' && c <= 'Z' {
			lowered[i] = c + 'a' - 'A'
		}
	}
	return string(lowered)
}

// Mask replaces the values in a text by their variables, in any letter case.
func (values Values) Mask(text string) string {
	lowered := lower(text)
	for _, v := range values {
		if !strings.Contains(lowered, v.text) {
			continue
		}
		var masked strings.Builder
		for at := strings.Index(lowered, v.text); at >= 0; at = strings.Index(lowered, v.text) {
			masked.WriteString(text[:at] + v.variable)
			text, lowered = text[at+len(v.text):], lowered[at+len(v.text):]
		}
		text = masked.String() + text
		lowered = lower(text)
	}
	return text
}

// MaskAll masks every field.
func (values Values) MaskAll(params map[string]string) map[string]string {
	masked := make(map[string]string, len(params))
	for name, text := range params {
		masked[name] = values.Mask(text)
	}
	return masked
}

// In lists the variables whose values are in a text.
func (values Values) In(text string) []string { return VariablesIn(values.Mask(text)) }

var variablePattern = regexp.MustCompile(`\$\{(DRILL_[A-Z]+|id of [^}]+)\}`)

// VariablesIn lists the variables in a masked text, sorted.
func VariablesIn(masked string) []string {
	if !strings.Contains(masked, "${") {
		return nil
	}
	return Set(variablePattern.FindAllString(masked, -1))
}

// Set sorts some texts and leaves out repeats.
func Set(texts []string) []string { return slices.Compact(slices.Sorted(slices.Values(texts))) }

// HasAll reports whether every one of some texts is among all.
func HasAll(all, some []string) bool {
	return !slices.ContainsFunc(some, func(text string) bool { return !slices.Contains(all, text) })
}
