package explain

import (
	"slices"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"
)

func TestCount(t *testing.T) {
	for noun, want := range map[string]string{"payment": "2 payments", "key": "2 keys", "entry": "2 entry effects", "sms": "2 sms effects"} {
		if got := count(2, noun); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestANameIsWrittenSoThatYAMLReadsItBack(t *testing.T) {
	for _, name := range []string{"quantity", "a, b", "items[0]", "no", "12", "a: b", "#x", "it's", "two\nlines", "é", strings.Repeat("long name ", 30) + "x"} {
		var read map[string][]string
		if err := yaml.Unmarshal([]byte("{"+quoted(name)+": ["+quoted(name)+"]}"), &read); err != nil || !slices.Equal(read[name], []string{name}) {
			t.Errorf("%q is written as %s, and read as %q: %v", name, quoted(name), read, err)
		}
	}
}
