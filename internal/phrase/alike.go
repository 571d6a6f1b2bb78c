package phrase

import (
	"regexp"
	"slices"
	"strings"
)

// varying matches what differs from trial to trial: numbers, ids, lengths of time and the names of workers.
var varying = regexp.MustCompile(`\w*\d\w*(?:\.\d\w*)*|\b[Ww]orker [a-z]\b`)

// Form is equal for texts that are alike: their first lines differ only in what varies from trial to trial.
func Form(text string) string { return varying.ReplaceAllString(firstLine(text), "\x00") }

// Join tells texts of one Form as one: "watched for (1s, 2.5s) without a write".
// Equal texts are told whole. Of texts that differ, only the first lines are told.
func Join(texts []string) string {
	if !slices.ContainsFunc(texts, func(text string) bool { return text != texts[0] }) {
		return texts[0]
	}
	const shown = 3
	values := map[int][]string{}
	for _, text := range texts {
		for place, value := range varying.FindAllString(firstLine(text), -1) {
			if len(values[place]) <= shown && !slices.Contains(values[place], value) {
				values[place] = append(values[place], value)
			}
		}
	}
	place := 0
	return varying.ReplaceAllStringFunc(firstLine(texts[0]), func(first string) string {
		seen := values[place]
		place++
		switch {
		case len(seen) == 1:
			return first
		case len(seen) > shown:
			seen[shown] = "…"
		}
		return "(" + strings.Join(seen, ", ") + ")"
	})
}

func firstLine(text string) string {
	line, _, _ := strings.Cut(text, "\n")
	return line
}
