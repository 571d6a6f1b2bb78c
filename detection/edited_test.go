//go:build detection || soak

package detection

import (
	"os"
	"path/filepath"
	"slices"
	"testing"
)

// edited returns the path of a changed copy of the integration's config, from which ../.bin still leads to the programs.
func (i integration) edited(t *testing.T, edit func(string) string) string {
	t.Helper()
	dir := t.TempDir()
	programs, err := filepath.Abs(".bin")
	must(t, err)
	must(t, os.Symlink(programs, filepath.Join(dir, ".bin")))
	return editedCopy(t, i.path(), filepath.Join(dir, "configs"), edit)
}

// editedCopy copies a config's whole folder to dir, changes the config there, and returns its path.
func editedCopy(t *testing.T, config, dir string, edit func(string) string) string {
	t.Helper()
	text, err := os.ReadFile(config)
	must(t, err)
	must(t, os.CopyFS(dir, os.DirFS(filepath.Dir(config))))
	path := filepath.Join(dir, filepath.Base(config))
	must(t, os.WriteFile(path, []byte(edit(string(text))), 0o600))
	return path
}

// questions returns each open question of the run once.
func (r report) questions() (asked []question) {
	for _, t := range r.Trials {
		for _, q := range t.Questions {
			if t.Verdict == "inconclusive" && !slices.ContainsFunc(asked, func(earlier question) bool { return earlier.ID == q.ID }) {
				asked = append(asked, q)
			}
		}
	}
	return asked
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
