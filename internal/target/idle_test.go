package target

import (
	"encoding/json"
	"testing"
)

func TestAZeroOfAnyTypeMeansIdle(t *testing.T) {
	for value, want := range map[string]bool{
		`true`: true, `0`: true, `"0"`: true, `"0.00"`: true, `"-0"`: true,
		`false`: false, `null`: false, `1`: false, `"0.01"`: false, `"NaN"`: false, `""`: false,
	} {
		if meansIdle(json.RawMessage(value)) != want {
			t.Errorf("%s: idle is %t", value, !want)
		}
	}
}
