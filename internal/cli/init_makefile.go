package cli

import (
	_ "embed"
	"errors"
	"io/fs"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/retrydrill/retrydrill/internal/drill"
)

//go:embed init-target.mk
var chaosTarget string

// makefile is the file that make reads in the working folder.
type makefile struct{ path, text string }

// findMakefile returns the first file that make looks for, or else a Makefile that is yet to be written.
func findMakefile() (makefile, error) {
	entries, err := os.ReadDir(".") // unlike Stat, this tells makefile from Makefile on any file system
	if err != nil {
		return makefile{}, err
	}
	for _, name := range []string{"GNUmakefile", "makefile", "Makefile"} {
		if slices.ContainsFunc(entries, func(entry fs.DirEntry) bool { return entry.Name() == name }) {
			text, err := os.ReadFile(name)
			return makefile{path: name, text: string(text)}, err
		}
	}
	return makefile{path: "Makefile"}, nil
}

// chaosRule matches a line such as "chaos: build" or "test chaos:", but not the assignment "chaos := 1".
var chaosRule = regexp.MustCompile(`(?m)^([^\t\n#:=][^\n#:=]*[ \t]| *)chaos([ \t][^\n#:=]*)?:+([^:=]|$)`)

// hasChaosTarget reads only this file's text, because asking make would run the file's $(shell) commands.
// If an included file has the target, make warns that there are two.
func (m makefile) hasChaosTarget() bool { return chaosRule.MatchString(m.text) }

// addChaosTarget appends the target, so that the file's default goal stays the same.
func (m makefile) addChaosTarget(source, config string) error {
	text := strings.NewReplacer(" @SOURCE@", makeValue(source), " @CONFIG@", makeValue(config), " @OUT@", makeValue(drill.DefaultOut)).Replace(chaosTarget)
	if m.text != "" {
		text = "\n" + text // the empty line also ends a last line that is continued
		if !strings.HasSuffix(m.text, "\n") {
			text = "\n" + text
		}
	}
	if strings.Contains(m.text, "\r\n") {
		text = strings.ReplaceAll(text, "\n", "\r\n")
	}
	file, err := os.OpenFile(m.path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o644)
	if err != nil {
		return err
	}
	_, err = file.WriteString(text)
	return errors.Join(err, file.Close())
}

// makeValue returns what follows the = of an assignment, for text that has no backslash or line break.
func makeValue(text string) string {
	if text == "" {
		return ""
	}
	return " " + strings.NewReplacer("$", "$$", "#", `\#`).Replace(text)
}
