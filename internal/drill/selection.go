package drill

import (
	"fmt"
	"slices"
	"strings"

	"github.com/retrydrill/retrydrill/internal/config"
	"github.com/retrydrill/retrydrill/internal/content"
	"github.com/retrydrill/retrydrill/internal/result"
	"github.com/retrydrill/retrydrill/internal/trial"
	"github.com/retrydrill/retrydrill/internal/yamlfile"
)

func (d *Drill) planScenario() Scenario {
	s := Scenario{ID: result.Plans, Story: "the plans that the config lists", Variants: func(run *trial.Run) (variants []Variant) {
		for _, p := range run.Config.Plans {
			variants = append(variants, Variant{Name: p.Name, Story: p.Story, Play: func(t *trial.Trial) { t.Follow(p.Plan) }})
		}
		return variants
	}}
	for _, op := range d.operations {
		for _, p := range op.config.Plans {
			s.Families = content.AppendNew(s.Families, config.Family(p.Name))
		}
	}
	return s
}

// checkSelection refuses a --scenario that no target could have. Only the clean runs tell whether this one has it.
func (d *Drill) checkSelection() error {
	selection := slices.Clone(d.options.Scenarios)
	for i, selected := range selection {
		id, variant, hasVariant := strings.Cut(selected, "/")
		id, err := yamlfile.Choose(id, "scenario", append(d.Scenarios(), result.Specs)...)
		if err != nil {
			return fmt.Errorf("--scenario: %w", err)
		}
		if selection[i] = id; hasVariant {
			selection[i] += "/" + variant
		}
		if id == result.Specs {
			continue
		}
		switch families := d.catalogue[slices.Index(d.Scenarios(), id)].Families; {
		case id == result.Plans && len(families) == 0:
			return fmt.Errorf("--scenario %s: %s lists no plans", selected, d.config.Path)
		case hasVariant && len(families) == 0:
			return fmt.Errorf("--scenario %s: %s has no variants", selected, id)
		case hasVariant:
			if _, err := yamlfile.Choose(config.Family(strings.TrimSpace(variant)), "variant of "+id, families...); err != nil {
				return fmt.Errorf("--scenario: %w", err)
			}
		}
	}
	d.options.Scenarios = selection
	return nil
}

// selected returns the variants of a scenario that were asked for, for each operation. A name is wrong only if no operation has it.
func (d *Drill) selected(s Scenario) (byOperation [][]Variant, _ error) {
	for _, op := range d.operations {
		byOperation = append(byOperation, s.Variants(op.run))
	}
	skipsAll := func(all []Variant) bool { return len(all) == 1 && all[0].Skip != "" }
	whole, named := len(d.options.Scenarios) == 0 || slices.Contains(d.options.Scenarios, s.ID), false
	var chosen []string
	for _, selected := range d.options.Scenarios {
		name, isOurs := strings.CutPrefix(selected, s.ID+"/")
		if !isOurs {
			continue
		}
		name, err := choose(name, s.ID, slices.Concat(byOperation...))
		if err != nil && !slices.ContainsFunc(byOperation, skipsAll) {
			return nil, fmt.Errorf("--scenario: %w", err)
		}
		chosen, named = append(chosen, name), true
	}
	for i, all := range byOperation {
		if named && skipsAll(all) {
			continue
		}
		byOperation[i] = slices.DeleteFunc(all, func(v Variant) bool {
			inFamily := slices.ContainsFunc(chosen, func(name string) bool { return config.Covers(name, v.Name) })
			switch {
			case d.options.Failed:
				return !d.failedLast[nameOf(d.operations[i].config.Name, s.ID, v.Name)] || (!whole && !inFamily)
			case slices.Contains(chosen, v.Name), inFamily && !v.OnlyIfNamed:
				return false
			case whole && v.Skip == "" && (v.OnlyIfNamed || v.Repeats):
				d.spared = append(d.spared, s.ID+"/"+v.Name)
			}
			return !whole || v.OnlyIfNamed || v.Repeats
		})
	}
	return byOperation, nil
}

// choose returns the variant, or the family of them, that a name stands for. Its error lists only those that run unasked.
func choose(name, scenario string, all []Variant) (string, error) {
	var names []string
	for _, v := range all {
		if v.OnlyIfNamed && !strings.EqualFold(v.Name, strings.TrimSpace(name)) {
			continue
		}
		names = content.AppendNew(names, v.Name)
		if family, _, onStatement := strings.Cut(v.Name, "-statement-"); onStatement {
			names = content.AppendNew(names, family)
		}
		// Only a later write or turn may have it, as a mail that follows a payment does.
		if config.Covers(name, v.Name) {
			names = content.AppendNew(names, strings.ToLower(name))
		}
	}
	return yamlfile.Choose(name, "variant of "+scenario, names...)
}
