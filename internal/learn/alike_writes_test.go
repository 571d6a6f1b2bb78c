package learn_test

import (
	"maps"
	"slices"
	"testing"
)

func TestOfManyAlikeWritesTheMiddleIsSpared(t *testing.T) {
	const six = "clean 6x a sends key=$OP-a# .part=a#; "
	const sixMore = "clean 6x a sends key=$OP-b# .part=b#"
	aroundSeven := []int{3, 4, 5, 6, 8, 9, 10, 11, 12}
	for _, row := range []struct {
		name, story string
		want        []int
	}{
		{"ten", "clean 10x a sends key=$OP-# .part=#", nil},
		{"eleven", "clean 11x a sends key=$OP-# .part=#", []int{3, 4, 5, 6, 7, 8, 9, 10}},
		{"two routes", six + sixMore + " kind=note", nil},
		{"another route among them", six + "clean a sends kind=note; " + sixMore, aroundSeven},
		{"other parameters among them", six + "clean a sends key=$OP-x .part=x .image=x; " + sixMore, aroundSeven},
		{"a random key among them", six + "clean a sends key=% .part=x; " + sixMore, aroundSeven},
	} {
		if got := slices.Sorted(maps.Keys(lessonOf("given no-expect; " + row.story).Spared())); !slices.Equal(got, row.want) {
			t.Errorf("%s: %v are spared, want %v", row.name, got, row.want)
		}
	}
}
