package redact

import (
	"encoding/base64"
	"encoding/hex"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
)

// spellings returns a secret as it is, and in the encodings that leave no mark by which a decoder could find them.
// Each line of a longer one is a secret too, since logs put a prefix before every line.
func spellings(secret string) []string {
	plain := []string{secret}
	if latin1, err := charmap.ISO8859_1.NewEncoder().String(secret); err == nil {
		plain = append(plain, latin1)
	}
	for line := range strings.Lines(secret) {
		if line := strings.TrimSpace(line); len(line) >= shortestCredential {
			plain = append(plain, line)
		}
	}
	var all []string
	for _, text := range plain {
		inHex := hex.EncodeToString([]byte(text))
		all = append(all, text, strings.ReplaceAll(text, " ", "+"), inHex, strings.ToUpper(inHex))
		all = slices.Concat(all, inBase64(base64.RawStdEncoding, text), inBase64(base64.RawURLEncoding, text))
	}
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
