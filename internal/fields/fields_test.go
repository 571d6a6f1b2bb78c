package fields

import (
	"strings"
	"testing"
)

func order() Map {
	return Nest(map[string][]string{"meta[key]": {"k"}, "tags[]": {"a"}, "lines[10][n]": {"2"}, "lines[9][n]": {"1"}})
}

func check[T any](t *testing.T, got T, want string) {
	t.Helper()
	if JSON(got) != want {
		t.Errorf("got %s, want %s", JSON(got), want)
	}
}

func TestAFormsNamesBecomeDottedPaths(t *testing.T) {
	flat, _ := order().Flatten()
	check(t, flat, `{"lines.10.n":"2","lines.9.n":"1","meta.key":"k","tags.0":"a"}`)
	check(t, order().At("tags.0"), `"a"`)
}

func TestAnObjectWithNumbersForNamesIsAList(t *testing.T) {
	f := order()
	check(t, f.Items("lines"), `[{"n":"1"},{"n":"2"}]`)
	check(t, []bool{f.IsList("lines"), f.IsList("tags"), f.IsList("meta"), f.IsList("nothing")}, "[true,true,false,false]")
}

func TestRemoveTakesAnObjectThatItEmpties(t *testing.T) {
	f := Map{"meta": Map{"key": "k"}, "lines": []any{Map{"key": "k", "n": "1"}}}
	f.Remove("meta.key")
	f.Remove("lines.0.key")
	check(t, f, `{"lines":[{"n":"1"}]}`)
}

func TestOverlaidLeavesTheOriginal(t *testing.T) {
	f := Map{"meta": Map{"a": "1", "b": "1"}}
	check(t, f.Overlaid(Map{"meta": Map{"b": "2"}}), `{"meta":{"a":"1","b":"2"}}`)
	check(t, f, `{"meta":{"a":"1","b":"1"}}`)
}

func TestFlattenRefusesWhatIsTooDeep(t *testing.T) {
	f := Map{}
	f.PutDotted(strings.Repeat("a.", 1000)+"a", "1")
	_, ok := f.Flatten()
	check(t, ok, "false")
}
