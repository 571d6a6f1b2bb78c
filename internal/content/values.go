package check

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/retrydrill/retrydrill/internal/history"
)

const (
	opVariable   = "${DRILL_OP}"
	textVariable = "${DRILL_TEXT}"
)

// generated is a text that the harness made for an operation, with the variable that stands for it.
type generated struct{ variable, text string }

// shortestRandomPart keeps a part that could turn up by chance from standing for its value.
const shortestRandomPart = 6

// generatedFor lists an operation's ids and texts in lower case. After them come their random parts,
// which are still there when a target has encoded the "@" or dropped the "Order-".
func generatedFor(op history.Operation, params history.Params) []generated {
	var whole, parts []generated
	for _, value := range []generated{
		{opVariable, op.ID}, {"${DRILL_TENANT}", op.Tenant}, {textVariable, params.Text},
		{"${DRILL_EMAIL}", params.Email}, {"${DRILL_NAME}", params.Name}, {"${DRILL_PHONE}", params.Phone},
	} {
		if value.text == "" {
			continue
		}
		value.text = lower(value.text)
		whole = append(whole, value)
		part, _, _ := strings.Cut(value.text, "@")
		part = part[strings.LastIndex(part, "-")+1:]
		if part != value.text && len(part) >= shortestRandomPart {
			parts = append(parts, generated{value.variable, part})
		}
	}
	return append(whole, parts...)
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

// mask replaces generated values by their variables, in any letter case, so that texts compare across trials.
func mask(text string, values []generated) string {
	lowered := lower(text)
	for _, value := range values {
		if !strings.Contains(lowered, value.text) {
			continue
		}
		var masked strings.Builder
		for at := strings.Index(lowered, value.text); at >= 0; at = strings.Index(lowered, value.text) {
			masked.WriteString(text[:at] + value.variable)
			text, lowered = text[at+len(value.text):], lowered[at+len(value.text):]
		}
		text = masked.String() + text
		lowered = lower(text)
	}
	return text
}

func maskAll(params map[string]string, values []generated) map[string]string {
	masked := make(map[string]string, len(params))
	for name, value := range params {
		masked[name] = mask(value, values)
	}
	return masked
}

var variablePattern = regexp.MustCompile(`\$\{DRILL_(OP|TENANT|TEXT|EMAIL|NAME|PHONE)\}`)

// variablesIn lists the variables in a masked text, sorted.
func variablesIn(masked string) []string {
	return sortedSet(variablePattern.FindAllString(masked, -1))
}

func sortedSet(texts []string) []string {
	return slices.Compact(slices.Sorted(slices.Values(texts)))
}

var wholeNumber = regexp.MustCompile(`^[+-]?\d+(\.\d+)?([eE][+-]?\d{1,2})?$`)

// numberOf reads a value that is a number and nothing else.
func numberOf(value string) (number float64, isNumber bool) {
	value = strings.TrimSpace(value)
	if !wholeNumber.MatchString(value) {
		return 0, false
	}
	number, err := strconv.ParseFloat(value, 64)
	return number, err == nil
}

// canonical spells equal numbers alike: 45.20, 45.2 and 45.200000000000003. Any other value stays as it is.
func canonical(value string) string {
	if number, isNumber := numberOf(value); isNumber {
		return strconv.FormatFloat(number, 'g', 14, 64)
	}
	return value
}

var digitRun = regexp.MustCompile(`\d{1,2},\d\d\b|\d+(\.\d+)*`)

// numbersIn lists the numbers of three digits or more that stand by themselves in a text, in canonical form.
// That leaves out the pieces of dates, times, UUIDs and references such as INV-1042.
func numbersIn(text string) []string {
	var found []string
	for _, span := range digitRun.FindAllStringIndex(text, -1) {
		digits := strings.Replace(text[span[0]:span[1]], ",", ".", 1)
		dots := strings.Count(digits, ".")
		if dots <= 1 && len(digits)-dots >= 3 && !joined(text, span[0]-1, -1) && !joined(text, span[1], +1) {
			found = append(found, canonical(digits))
		}
	}
	return sortedSet(found)
}

// joined reports whether the character beside a number makes it part of a longer word. Step leads away from the number.
func joined(text string, at, step int) bool {
	if at < 0 || at >= len(text) {
		return false
	}
	switch text[at] {
	case '-', '/', '+', '_':
		return inWord(text, at+step)
	case ':':
		return inWord(text, at+step) && text[at+step] <= '9'
	}
	return inWord(text, at)
}

func inWord(text string, at int) bool {
	if at < 0 || at >= len(text) {
		return false
	}
	c := text[at]
	return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9')
}

// hasWord reports whether a word stands in a text with no letter or digit beside it.
func hasWord(text, word string) bool {
	for from := 0; word != ""; from++ {
		i := strings.Index(text[from:], word)
		if i < 0 {
			break
		}
		from += i
		if !inWord(text, from-1) && !inWord(text, from+len(word)) {
			return true
		}
	}
	return false
}

// wordsOf splits a value into letters and digits. A number is one word.
func wordsOf(value string) []string {
	if _, isNumber := numberOf(value); isNumber {
		return []string{canonical(value)}
	}
	return strings.FieldsFunc(value, func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsNumber(r) && !unicode.Is(unicode.So, r)
	})
}

// currencies are the codes by which a currency is known under any field name. None is an English word.
var currencies = strings.Fields("aed ars aud bdt bgn brl cad chf clp cny czk dkk egp eur gbp hkd huf idr ils inr jpy kes krw " +
	"mxn myr ngn nok nzd pkr pln ron sar sek sgd thb twd uah usd vnd zar")

func isCurrency(name, value string) bool {
	value = lower(value)
	threeLetters := len(value) == 3 && strings.Trim(value, "abcdefghijklmnopqrstuvwxyz") == ""
	return slices.Contains(currencies, value) || (threeLetters && strings.Contains(lower(name), "currency"))
}
