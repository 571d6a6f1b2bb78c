package openapi

import (
	"regexp"
	"strings"
)

var (
	wordStart = regexp.MustCompile(`([\p{Ll}\d])(\p{Lu})`)
	notInWord = regexp.MustCompile(`[^\pL\d]+`)
	addsES    = regexp.MustCompile(`(ss|x|zz|sh|[^a]ch|[aeo]ach|status|alias|bonus|(^|_)bus)es$`)
	addsIES   = regexp.MustCompile(`..[^aeiou]ies$`)
	endsInIE  = regexp.MustCompile(`(cook|mov)ies$`)
	notPlural = regexp.MustCompile(`(ss|us|sis|alias|series|news|^sms|^dns|^s)$`)
)

// snakeCase gives paymentLinks and payment-links one spelling.
func snakeCase(name string) string {
	return strings.Trim(strings.ToLower(notInWord.ReplaceAllString(wordStart.ReplaceAllString(name, "${1}_$2"), "_")), "_")
}

// singular undoes the regular plurals of English.
func singular(word string) string {
	switch {
	case notPlural.MatchString(word):
		return word
	case addsES.MatchString(word):
		return strings.TrimSuffix(word, "es")
	case addsIES.MatchString(word) && !endsInIE.MatchString(word):
		return strings.TrimSuffix(word, "ies") + "y"
	}
	return strings.TrimSuffix(word, "s")
}
