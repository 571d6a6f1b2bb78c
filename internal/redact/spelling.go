package redact

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

// spellings returns a secret as it is, and as it looks in quotes, in a URL and in base64.
// Each line of a longer one is a secret too, since logs put a prefix before every line.
func spellings(secret string) []string {
	all := slices.Concat([]string{secret}, inURL(secret), inBase64(base64.RawStdEncoding, secret), inBase64(base64.RawURLEncoding, secret))
	for _, once := range inQuotes(secret) {
		all = append(append(all, once), inQuotes(once)...)
	}
	for line := range strings.Lines(secret) {
		if line := strings.TrimSpace(line); len(line) >= shortestCredential {
			all = append(all, line)
		}
	}
	slices.Sort(all)
	return slices.Compact(all)
}

// inQuotes returns what stands between the quotes in JSON, Go, PHP's JSON and Python.
func inQuotes(text string) []string {
	inJSON, _ := json.Marshal(text) // a string always encodes
	var all []string
	for _, quoted := range []string{string(inJSON), strconv.Quote(text), strconv.QuoteToASCII(text)} {
		inner := quoted[1 : len(quoted)-1]
		bare := strings.ReplaceAll(inner, `\"`, `"`)
		all = append(all, inner, strings.ReplaceAll(inner, "/", `\/`), bare, strings.ReplaceAll(bare, "'", `\'`))
	}
	return all
}

// inURL covers encoders that write a space in either way, and those that leave a slash alone.
func inURL(text string) (all []string) {
	query := url.QueryEscape(text)
	for _, encoded := range []string{query, strings.ReplaceAll(query, "+", "%20"), url.PathEscape(text)} {
		all = append(all, encoded, strings.ReplaceAll(encoded, "%2F", "/"))
	}
	return all
}

// inBase64 returns the letters that a secret alone decides inside a longer text, such as Basic auth's user:password.
// They depend on how many bytes come before it.
func inBase64(encoding *base64.Encoding, secret string) []string {
	const byteBits, letterBits = 8, 6
	all := []string{encoding.EncodeToString([]byte(secret))}
	for before := range 3 {
		encoded := encoding.EncodeToString([]byte(strings.Repeat(" ", before) + secret))
		first := (before*byteBits + letterBits - 1) / letterBits
		end := (before + len(secret)) * byteBits / letterBits
		all = append(all, encoded[first:end])
	}
	return all
}

// validUTF8 spells out the bytes that JSON cannot store, so that a stored text reads back as it was judged.
func validUTF8(text string) string {
	if utf8.ValidString(text) {
		return text
	}
	var valid strings.Builder
	for len(text) > 0 {
		r, size := utf8.DecodeRuneInString(text)
		if r == utf8.RuneError && size == 1 {
			fmt.Fprintf(&valid, `\x%02x`, text[0])
		} else {
			valid.WriteString(text[:size])
		}
		text = text[size:]
	}
	return valid.String()
}
