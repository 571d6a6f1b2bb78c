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

// spellings returns a secret as it is, and as it looks in JSON, in quotes, in a URL and in base64.
func spellings(secret string) []string {
	inJSON, _ := json.Marshal(secret) // a string always encodes
	all := []string{secret, url.QueryEscape(secret), url.PathEscape(secret), strings.ReplaceAll(url.QueryEscape(secret), "+", "%20")}
	for _, quoted := range []string{string(inJSON), strconv.Quote(secret), strconv.QuoteToASCII(secret)} {
		all = append(all, quoted[1:len(quoted)-1])
	}
	all = append(all, inBase64(base64.RawStdEncoding, secret)...)
	all = append(all, inBase64(base64.RawURLEncoding, secret)...)
	slices.Sort(all)
	return slices.Compact(all)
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
