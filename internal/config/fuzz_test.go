package config

import (
	"slices"
	"testing"

	"go.yaml.in/yaml/v3"

	"github.com/retrydrill/retrydrill/internal/history"
)

func FuzzCodes(f *testing.F) {
	for _, text := range []string{"{200: pending, '303': Confirmed}", "{2xx: pending}", "[0]", "{3: [failed]}", "{<<: {1: failed}}"} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		var codes Codes
		if yaml.Unmarshal([]byte(text), &codes) != nil {
			return
		}
		for code, state := range codes {
			if !slices.Contains(history.States(), state) {
				t.Errorf("the code %d has the state %q", code, state)
			}
		}
	})
}
