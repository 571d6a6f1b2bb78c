package content

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/retrydrill/retrydrill/internal/history"
)

var wholeNumber = regexp.MustCompile(`^[+-]?\d+(\.\d+)?([eE][+-]?\d{1,2})?$`)

// significant is how many digits of a number count.
const significant = 14

func allDigits(text string) bool {
	return text != "" && !strings.ContainsFunc(text, func(r rune) bool { return r < '0' || r > '9' })
}

// NumberOf reads a value that is a number and nothing else.
func NumberOf(value string) (number float64, isNumber bool) {
	value = strings.TrimSpace(value)
	if value == "" || value[0] > '9' || (!allDigits(value) && !wholeNumber.MatchString(value)) {
		return 0, false
	}
	number, err := strconv.ParseFloat(value, 64)
	return number, err == nil
}

// IsNumber reports whether a value is a number and nothing else.
func IsNumber(value string) bool {
	_, isNumber := NumberOf(value)
	return isNumber
}

// Canonical spells equal numbers alike: 45.20, 45.2 and 45.200000000000003. Any other value stays as it is.
func Canonical(value string) string {
	if len(value) <= significant && allDigits(value) && value[0] != '0' {
		return value
	}
	if number, isNumber := NumberOf(value); isNumber {
		return strconv.FormatFloat(number, 'g', significant, 64)
	}
	return value
}

// Placed is a number in a value.
type Placed struct {
	// Place is the word before it, with how many numbers have followed that word so far. It is empty if the number is the whole value.
	Place string
	// Number is canonical.
	Number string
	// Decimal is set if it is written with a fraction, as a price in a text is.
	Decimal bool
}

var digitRun = regexp.MustCompile(`\d{1,2},\d\d\b|\d+(\.\d+)*`)

// PlacedIn lists the numbers that stand by themselves in a value. That leaves out the pieces of dates, times, UUIDs
// and references such as INV-1042.
func PlacedIn(text string) []Placed {
	if IsNumber(text) {
		return []Placed{{Number: Canonical(text)}}
	}
	var found []Placed
	word, read, after := "", 0, map[string]int{}
	for _, span := range digitRun.FindAllStringIndex(text, -1) {
		digits := strings.Replace(text[span[0]:span[1]], ",", ".", 1)
		if strings.Count(digits, ".") > 1 || joined(text, span[0]-1, -1) || joined(text, span[1], +1) {
			continue
		}
		if words := strings.FieldsFunc(text[read:span[0]], func(r rune) bool { return !unicode.IsLetter(r) }); len(words) > 0 {
			word = words[len(words)-1]
		}
		read = span[1]
		after[word]++
		found = append(found, Placed{fmt.Sprint(word, "#", after[word]), Canonical(digits), strings.Contains(digits, ".")})
	}
	return found
}

// NumbersIn is PlacedIn without the places, as a Set.
func NumbersIn(text string) []string {
	var numbers []string
	for _, p := range PlacedIn(text) {
		numbers = append(numbers, p.Number)
	}
	return Set(numbers)
}

// DecimalChanged reports whether a text has another decimal number in the place of one that an earlier text had.
func DecimalChanged(before, after string) bool {
	now := PlacedIn(after)
	return slices.ContainsFunc(PlacedIn(before), func(was Placed) bool {
		return was.Decimal && slices.ContainsFunc(now, func(p Placed) bool { return p.Decimal && p.Place == was.Place && p.Number != was.Number })
	})
}

// Renumbered reports whether two texts differ only in whole numbers, as "Invoice 1041" and "Invoice 1042" do.
func Renumbered(before, after string) bool {
	return !IsNumber(before) && !DecimalChanged(before, after) && digitRun.ReplaceAllString(before, "0") == digitRun.ReplaceAllString(after, "0")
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

// HasNumbers reports whether a field has numbers that follow the operation, and a value has those.
func HasNumbers(f history.Field, value string) bool {
	if f.Number != "" {
		return Canonical(value) == f.Number
	}
	return len(f.Numbers) > 0 && HasAll(NumbersIn(value), f.Numbers)
}

// Amounts spells an operation's amount as it is, as units where it means cents, and as cents where it means units.
func Amounts(params history.Params) []string {
	return []string{strconv.Itoa(params.Amount), Canonical(fmt.Sprint(float64(params.Amount) / 100)), strconv.Itoa(params.Amount * 100)}
}

// Shows reports whether a text holds the amount or the text of some parameters.
func Shows(text string, params history.Params) bool {
	return params.Text != "" && (strings.Contains(text, params.Text) ||
		slices.ContainsFunc(NumbersIn(text), func(number string) bool { return slices.Contains(Amounts(params), strings.TrimPrefix(number, "-")) }))
}

// RowsShow reports whether one of a reading's rows Shows some parameters.
func RowsShow(r history.Reading, params history.Params) bool {
	return slices.ContainsFunc(r.Rows, func(row history.Row) bool { return Shows(row.Text, params) })
}
