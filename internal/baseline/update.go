package baseline

import (
	"bytes"
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/google/renameio/v2"
	"go.yaml.in/yaml/v3"

	"github.com/retrydrill/retrydrill/internal/phrase"
	"github.com/retrydrill/retrydrill/internal/result"
)

const heading = "# Known problems, which do not fail a run. \"retrydrill run --update-baseline\" writes this file.\n"

// Update adds the problems that a run has shown, and takes out those that are gone. What the run did not try stays as it is.
// It writes the file, and says what changed.
func (b *Baseline) Update(r *result.Report) (notes []string, _ error) {
	found, added := shown(r), 0
	var kept []entry
	for _, e := range b.Problems {
		gone := e.gone(r, found)
		if len(gone) > 0 {
			notes = append(notes, fmt.Sprintf("The known problem %s no longer occurs in %s.", phrase.Harm(e.Operation, e.harm()), phrase.Some(gone)))
		}
		e.Scenarios = slices.DeleteFunc(slices.Clone(e.Scenarios), func(name string) bool { return slices.Contains(gone, name) })
		kept = append(kept, e)
	}
	for _, f := range found {
		if i := slices.IndexFunc(kept, func(e entry) bool { return e.Operation == f.Operation && e.harm().Covers(f.harm()) }); i >= 0 {
			kept[i].Scenarios = append(kept[i].Scenarios, f.Scenarios...)
		} else {
			kept, added = append(kept, f), added+1
		}
	}
	kept = slices.DeleteFunc(kept, func(e entry) bool { return len(e.Scenarios) == 0 })
	if err := write(b.path, kept); err != nil {
		return nil, fmt.Errorf("writing the baseline %s: %w", b.path, err)
	}
	return append(notes, fmt.Sprintf("Wrote %s with %s: %d added, %d taken out.",
		b.path, phrase.Counted(len(kept), "problem"), added, len(b.Problems)+added-len(kept))), nil
}

func write(path string, entries []entry) error {
	slices.SortStableFunc(entries, func(a, b entry) int {
		return slices.Compare([]string{a.Operation, a.Rule, a.Effect, a.Route}, []string{b.Operation, b.Rule, b.Effect, b.Route})
	})
	nodes := make([]yaml.Node, len(entries))
	for i, e := range entries {
		e.Scenarios = slices.Compact(slices.Sorted(slices.Values(e.Scenarios)))
		if err := nodes[i].Encode(e); err != nil {
			return err
		}
		nodes[i].HeadComment = strings.Join(comments(e.node), "\n")
	}
	text := bytes.NewBufferString(heading)
	encoder := yaml.NewEncoder(text)
	encoder.SetIndent(2)
	file := struct {
		Version  int         `yaml:"version"`
		Problems []yaml.Node `yaml:"problems"`
	}{Version, nodes}
	if err := cmp.Or(encoder.Encode(file), encoder.Close(), os.MkdirAll(filepath.Dir(path), 0o755)); err != nil {
		return err
	}
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	return renameio.WriteFile(path, text.Bytes(), 0o644)
}

// comments returns those that a user has written in and around an entry.
func comments(node *yaml.Node) (all []string) {
	if node == nil {
		return nil
	}
	all = []string{node.HeadComment, node.LineComment}
	for _, inner := range node.Content {
		all = append(all, comments(inner)...)
	}
	return slices.DeleteFunc(append(all, node.FootComment), func(text string) bool { return strings.TrimSpace(text) == "" })
}
