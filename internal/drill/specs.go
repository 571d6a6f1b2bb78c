package drill

import (
	"encoding/csv"
	"fmt"
	"slices"
	"strings"

	"github.com/retrydrill/retrydrill/internal/result"
)

// Repeat returns how often each trial is to run.
func (d *Drill) Repeat() int { return d.options.Repeat }

// SelectsSpec reports whether the user's spec with this text is to run. result.Specs belong to the first shard.
func (d *Drill) SelectsSpec(text string) bool {
	selected := len(d.options.Scenarios) == 0 || slices.ContainsFunc(d.options.Scenarios, func(name string) bool { return namesSpec(name, text) })
	return selected && d.options.Shard.Index <= 1 && (!d.options.Failed || d.failedLast[nameOf("", result.Specs, text)])
}

func namesSpec(name, text string) bool {
	return name == result.Specs || strings.EqualFold(name, result.Specs+"/"+text)
}

// CheckSpecs stops the run if --scenario names a spec that is not among those with these texts.
func (d *Drill) CheckSpecs(texts []string) {
	for _, name := range d.options.Scenarios {
		id, _, _ := strings.Cut(name, "/")
		switch {
		case id != result.Specs || slices.ContainsFunc(texts, func(text string) bool { return namesSpec(name, text) }):
		case len(texts) == 0:
			d.Stop(fmt.Errorf("--scenario %s: there are no specs. \"retrydrill init --specs\" adds a folder for them, which make chaos runs", name))
		default:
			d.Stop(fmt.Errorf("--scenario %s: no spec has that text; there are %q", name, texts))
		}
	}
}

// RerunSpec returns the command that runs one of the user's specs.
func (d *Drill) RerunSpec(operation, text string) string {
	var list strings.Builder // the flag takes a list, in which a comma needs quotes
	_ = csv.NewWriter(&list).WriteAll([][]string{{result.Specs + "/" + text}})
	return d.commandLine(operation, "run", "--scenario", strings.TrimSuffix(list.String(), "\n"))
}
