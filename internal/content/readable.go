package content

import (
	"encoding/base64"
	"encoding/hex"
	"net/url"
	"regexp"
	"strings"
)

// Readable reports whether a value can be read in a key, as it stands or decoded.
func Readable(value, key string) bool {
	return value != "" && key != "" && strings.Contains(letters(strings.Join(readings(key), " ")), letters(value))
}

var (
	notLetter = regexp.MustCompile(`[^a-z0-9]`)
	encoded   = regexp.MustCompile(`[A-Za-z0-9+/]{12,}`)
	urlSafe   = strings.NewReplacer("-", "+", "_", "/")
)

// letters drops case and punctuation, which hide nothing.
func letters(text string) string { return notLetter.ReplaceAllString(strings.ToLower(text), "") }

// readings returns a key as it is and decoded. An encoded part may follow a prefix, so every alignment is tried.
func readings(key string) []string {
	all := []string{key}
	if unescaped, err := url.QueryUnescape(key); err == nil {
		all, key = append(all, unescaped), strings.ReplaceAll(unescaped, " ", "+")
	}
	for _, run := range encoded.FindAllString(urlSafe.Replace(key), -1) {
		for skip := range 4 {
			decoded, _ := base64.RawStdEncoding.DecodeString(run[skip:]) // what precedes an error is still read
			all = append(all, string(decoded))
		}
	}
	for _, run := range encoded.FindAllString(key, -1) {
		decoded, _ := hex.DecodeString(run)
		all = append(all, string(decoded))
	}
	return all
}
