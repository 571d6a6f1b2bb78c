package target

import (
	"maps"
	"regexp"
	"slices"
	"strings"
)

// reference is a variable in capitals that a command reads without giving it a default.
var reference = regexp.MustCompile(`\$([A-Z][A-Z0-9_]*)\b|\$\{([A-Z][A-Z0-9_]*)\}`)

// EmptyVariables names the variables that are empty for a command that is about no operation: those in its text,
// those that env and pass_env hand it, and the ports, which a script may read by itself.
func (w *Worker) EmptyVariables(command string) []string {
	target, given := &w.site.target.config.Target, w.variables(nil)
	empty := map[string]string{}
	note := func(name, remark string) {
		if given[name] == "" {
			empty[name] = name + remark
		}
	}
	if len(target.Start) > 0 {
		note("DRILL_PORT", "")
	}
	for _, name := range references(command) {
		if !strings.Contains(command, name+"=") {
			note(name, "")
		}
	}
	for _, name := range target.PassEnv {
		note(name, " (pass_env)")
	}
	for _, own := range slices.Sorted(maps.Keys(target.Env)) {
		for _, name := range references(target.Env[own]) {
			if strings.Contains(target.Env[own], "${"+name+"}") {
				note(name, " (in "+own+" under env)")
			}
		}
	}
	return slices.Sorted(maps.Values(empty))
}

func references(text string) (names []string) {
	for _, match := range reference.FindAllStringSubmatch(text, -1) {
		names = append(names, match[1]+match[2])
	}
	return names
}
