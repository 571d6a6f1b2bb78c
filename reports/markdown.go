package reports

import (
	"regexp"
	"strings"
)

var (
	// active matches what Markdown, or GitHub's and GitLab's additions to it, would act on. Addresses and
	// mentions come first; an underscore inside a word and a colon before a space are matched only to be left alone.
	active    = regexp.MustCompile("[\\w.+@-]*@[\\w.+@-]*|[[:alnum:]]+(?:_[[:alnum:]]+)+\\.?|(?i:www\\.)|: ?|[\\\\`*_\\[\\]<>&|~#$!]")
	plainName = regexp.MustCompile(`^[\w./#:=+,() -]+$`)
	backticks = regexp.MustCompile("`+")
	entities  = strings.NewReplacer("<", "&lt;", ">", "&gt;", "&", "&amp;", "`", "&#96;", "|", "&#124;", `\`, "&#92;")
)

// prose makes a text safe anywhere in a line of Markdown but at its start.
func prose(s string) string {
	return active.ReplaceAllStringFunc(strings.Join(strings.Fields(excerpt(s)), " "), neutralised)
}

func neutralised(match string) string {
	switch {
	case strings.Contains(match, "@"):
		return "`" + match + "`" // no escape keeps an address or a mention from becoming a link
	case strings.HasSuffix(strings.ToLower(match), "www."):
		return strings.TrimSuffix(match, ".") + `\.`
	case len(match) > 1:
		return match
	}
	if entity := entities.Replace(match); entity != match {
		return entity
	}
	return `\` + match
}

// code shows a name as code if that needs no escaping, and otherwise as prose.
func code(s string) string {
	if plainName.MatchString(s) {
		return "`" + excerpt(s) + "`"
	}
	return prose(s)
}

// fenced returns an excerpt as a block of code.
func fenced(s string) string { return codeBlock("text", excerpt(s)) }

// configBlock returns config lines whole, since they are there to be pasted.
func configBlock(s string) string { return codeBlock("yaml", visible(strings.TrimRight(s, "\n"))) }

// codeBlock returns a block that the text cannot end.
func codeBlock(language, s string) string {
	fence := "```"
	for _, run := range backticks.FindAllString(s, -1) {
		if len(run) >= len(fence) {
			fence = run + "`"
		}
	}
	return fence + language + "\n" + s + "\n" + fence + "\n"
}
