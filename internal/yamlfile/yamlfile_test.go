package yamlfile

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"
)

type sample struct {
	Name  string            `yaml:"name"`
	Count int               `yaml:"count"`
	On    bool              `yaml:"on"`
	Wait  Duration          `yaml:"wait"`
	Env   map[string]string `yaml:"env"`
	Items []sample          `yaml:"items"`
	Own   string            `yaml:"-"`
}

func decode(text string) (s sample, err error) {
	node, err := Parse([]byte(text))
	if err == nil {
		err = Decode(node, &s)
	}
	return s, err
}

func TestDecode(t *testing.T) {
	for text, want := range map[string]sample{
		"NAME: Ann\nItems: [{Count: 1}]":              {Name: "Ann", Items: []sample{{Count: 1}}},
		"\xff\xfen\x00a\x00m\x00e\x00:\x00 \x00x\x00": {Name: "x"}, // UTF-16, as PowerShell writes it
		"name: 1.10":                           {Name: "1.10"},
		"name: null":                           {},
		"count: '12'":                          {Count: 12},
		"count: 010":                           {Count: 10},
		"count: 09":                            {Count: 9},
		"on: yes":                              {On: true},
		"on: 'True'":                           {On: true},
		"wait: 1H30M":                          {Wait: Duration(90 * time.Minute)},
		"env: {a: 007, A: null, null: ~, b: }": {Env: map[string]string{"a": "007", "A": "null", "null": "~", "b": ""}},
		"items: [&a {name: x}, {<<: *a, count: 2}, {<<: [*a]}]": {Items: []sample{{Name: "x"}, {Name: "x", Count: 2}, {Name: "x"}}},
	} {
		if got, err := decode(text); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%q gives %+v, %v; want %+v", text, got, err, want)
		}
	}
}

func TestRefusals(t *testing.T) {
	runaway := "a0: &a0 [x, x]\n"
	for i := 1; i < 40; i++ {
		runaway += fmt.Sprintf("a%d: &a%[1]d [*a%d, *a%[2]d]\n", i, i-1)
	}
	for _, row := range [][2]string{
		{"", "the file is empty"},
		{"# nothing\n", "the file is empty"},
		{"name: a\n---\nname: b", "line 2: a second YAML document starts here"},
		{"name: a\nname: b", `line 2: mapping key "name" already defined at line 1`},
		{"name: a\nName: b", `line 2: mapping key "name" already defined at line 1`},
		{"env:\n\tA: b", "line 2: found character that cannot start any token; indent with spaces, not tabs"},
		{"env: {A: ${B}}", "put quotes round a value that holds braces"},
		{"count: 1\nname: echo a: b", "line 2: mapping values are not allowed in this context; check the indentation"},
		{"name: caf\xe9 noir", "save the file as UTF-8"},
		{"items: &a [*a]", "contains itself"},
		{runaway, "excessive aliasing"},
		{"items:\n- cont: 1", `line 2: unknown key "cont"; did you mean "count"? (valid: count, env, items, name, on, wait)`},
		{"items: [{<<: {cont: 1}}]", `line 1: unknown key "cont"`},
		{"own: a", `line 1: unknown key "own"`},
		{"count: 1.5", `line 1: count must be a whole number, not "1.5"`},
		{"on: maybe", `line 1: on must be true or false, not "maybe"`},
		{"name: {a: b}", "line 1: name must be a single value"},
		{"items: a", "line 1: items must be a list"},
		{"items: [a]", "line 1: each item of items must be a map"},
		{"wait: 0s", `line 1: "0s" is not a length of time`},
		{"wait: 2 days", `line 1: "2 days" is not a length of time`},
	} {
		if _, err := decode(row[0]); err == nil || !strings.Contains(err.Error(), row[1]) {
			t.Errorf("got the error: %v\nwant one with: %s", err, row[1])
		}
	}
}

func TestReadHasALimit(t *testing.T) {
	path := filepath.Join(t.TempDir(), "a.yaml")
	if _, err := Read(path); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("a missing file gives %v", err)
	}
	for _, size := range []int{maxSize, maxSize + 1} {
		if err := os.WriteFile(path, []byte("name: "+strings.Repeat("x", size-6)), 0o644); err != nil {
			t.Fatal(err)
		}
		if _, err := Read(path); strings.Contains(fmt.Sprint(err), "larger than") != (size > maxSize) {
			t.Errorf("a file of %d bytes gives %v", size, err)
		}
	}
}

func TestAtGivesTheNearestLine(t *testing.T) {
	root, err := Parse([]byte("a: &a\n  b: 1\n  c: 2\nd:\n  e: 3\n  <<: *a\n  b: 4\nf: *a"))
	if err != nil {
		t.Fatal(err)
	}
	for path, want := range map[string]int{"a c": 3, "d c": 3, "d b": 7, "f c": 3, "d missing": 5, "d e deeper": 5} {
		if got := At(root, strings.Fields(path)...).Line; got != want {
			t.Errorf("%s is on line %d, want %d", path, got, want)
		}
	}
}

func TestDurationReadsAsItIsWritten(t *testing.T) {
	for _, text := range []string{"25h", "1h30m", "1h0m10s", "10m", "30s", "1.5s", "500ms"} {
		var d Duration
		if err := d.UnmarshalText([]byte(text)); err != nil || d.String() != text {
			t.Errorf("%s comes back as %s, %v", text, d, err)
		}
	}
}
