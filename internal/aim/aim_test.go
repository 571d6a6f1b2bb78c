package aim_test

import (
	"slices"
	"testing"

	"github.com/retrydrill/retrydrill/internal/story"
)

func TestNumber(t *testing.T) {
	const equalParts = "given just-2; clean 2x a sends key=%#; "
	for _, row := range []struct {
		name, story string
		want        []int
	}{
		{"by route", "given customer-first; a sends; a sends kind=customer; a sends kind=refund", []int{2, 1, 0}},
		{"by content", "given 3-parts; a sends .part=3 .time=#; a sends .part=1 .time=#; a sends .part=3 .time=#", []int{3, 1, 3}},
		{"by order, where content does not tell", "given 3-parts; 4x a sends .part=p#", []int{1, 2, 3, 3}},
		{"equal parameters repeat", "given 3-parts; 2x a sends .part=x; a sends .part=y; a sends .part=x", []int{1, 1, 2, 1}},
		{"an equal key repeats", "given 3-parts; 2x a sends key=k .part=p#; a sends key=l .part=p#", []int{1, 1, 2}},
		{"by a derived key", "given just-2; clean 2x a sends key=$OP-#; a sends key=$OP-2; a sends key=$OP-1", []int{2, 1}},
		{"an equal part follows a success", equalParts + "a sends key=k; a sends key=l", []int{1, 2}},
		{"or goes out beside it", equalParts + "a sends key=k held; a sends key=l; release", []int{1, 2}},
		{"but a lost one is retried", equalParts + "a sends key=k lost; a sends key=l", []int{1, 1}},
	} {
		var got []int
		for _, r := range story.Tell("a gets; " + row.story).Requests {
			got = append(got, r.Write)
		}
		if !slices.Equal(got, row.want) {
			t.Errorf("%s: got the writes %v, want %v", row.name, got, row.want)
		}
	}
}
