package process

import (
	"bytes"
	"regexp"
	"slices"
)

var (
	// errorName matches up to the name in "TypeError: x", "Error [ERR_X]: x", "Exception in thread "main" a.Failure" and "panic: x".
	// It matches no indented line, since those are a trace's frames and the code that they quote.
	errorName = regexp.MustCompile(`^(?:Exception in thread ".*?" [\w.$]+|panic:|fatal error:|[\w.]*\.(?:exceptions|errors)\.\w+:|` +
		`(?:\S.{0,120}? )??[\w.$]*(?:Error|Exception)(?: \[\w+\])?(?::|$))`)
	causeName = regexp.MustCompile(`^(?:Caused by: |\s+\[cause\]: )[\w.$]+`)
)

// headline has the line of a log that names its latest error, and the one that names the root cause, if the trace has one.
type headline struct{ failure, cause string }

// read goes over further lines of the log.
func (h *headline) read(lines []byte) {
	if !mayNameError(lines) {
		return
	}
	for line := range bytes.Lines(lines) {
		if !mayNameError(line) {
			continue
		}
		line = bytes.TrimRight(line, "\r\n")
		start := line[:min(len(line), longestHeadline)]
		if name := causeName.Find(start); name != nil {
			h.cause = shorten(line, name)
		} else if name := errorName.Find(start); name != nil {
			*h = headline{failure: shorten(line, name)}
		}
	}
}

// mayNameError spares most output the patterns, which are slow.
func mayNameError(text []byte) bool {
	return slices.ContainsFunc([]string{"rror", "xception", "panic"}, func(word string) bool { return bytes.Contains(text, []byte(word)) })
}

const longestHeadline = 1000

// shorten keeps only the error's name of a very long line, since a cut in the message could leave half a secret.
func shorten(line, name []byte) string {
	if len(line) > longestHeadline {
		return string(name) + " [long message left out]"
	}
	return string(line)
}
