package drill

import (
	"encoding/csv"
	"fmt"
	"slices"
	"strings"
)

// Repeat returns how often each trial is to run.
func (d *Drill) Repeat() int { return d.options.Repeat }

// SelectsSpec reports whether the user's spec with this text is to run. Specs belong to the first shard.
func (d *Drill) SelectsSpec(text string) bool {
	selected := len(d.options.Scenarios) == 0 || slices.ContainsFunc(d.options.Scenarios, func(name string) bool { return namesSpec(name, text) })
	return selected && d.options.Shard.Index <= 1
}

func namesSpec(name, text string) bool {
	return name == Specs || strings.EqualFold(name, Specs+"/"+text)
}

// CheckSpecs stops the run if --scenario names a spec that is not among those with these texts.
func (d *Drill) CheckSpecs(texts []string) {
	for _, name := range d.options.Scenarios {
		id, _, _ := strings.Cut(name, "/")
		switch {
		case id != Specs || slices.ContainsFunc(texts, func(text string) bool { return namesSpec(name, text) }):
		case len(texts) == 0:
			d.Stop(fmt.Errorf("--scenario %s: there are no specs. Put them in scenarios/specs, and run make chaos", name))
		default:
			d.Stop(fmt.Errorf("--scenario %s: no spec has that text; there are %q", name, texts))
		}
	}
}

// RerunSpec returns the command that runs one of the user's specs.
func (d *Drill) RerunSpec(text string) string {
	var list strings.Builder // the flag takes a list, in which a comma needs quotes
	_ = csv.NewWriter(&list).WriteAll([][]string{{Specs + "/" + text}})
	return d.CommandLine("run", "--scenario", strings.TrimSuffix(list.String(), "\n"))
}
