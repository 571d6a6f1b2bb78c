package draw

import (
	"testing"

	"github.com/retrydrill/retrydrill/internal/history"
)

func TestASeedFixesTheSets(t *testing.T) {
	one, again, another := Sets{1}.Params(0), Sets{1}.Params(0), Sets{2}.Params(0)
	if one != again || one.Text == another.Text {
		t.Errorf("the seed 1 gave %v and %v, and the seed 2 gave %v", one, again, another)
	}
}

func TestEverySeedTakesTheSameSideOfARoundThreshold(t *testing.T) {
	for seed := range int64(200) {
		for i, params := range (Sets{seed}).Learned() {
			if want := (Sets{0}).Learned()[i].Amount / 500; params.Amount/500 != want {
				t.Fatalf("with the seed %d, set %d has the amount %d", seed, i, params.Amount)
			}
		}
	}
}

func TestAmountsDifferAndChangesKeepTheCustomer(t *testing.T) {
	sets, seen := Sets{7}, map[int]bool{}
	for n := range 100 {
		params, changed := sets.Params(n), sets.Changed(n)
		for _, p := range []history.Params{params, changed} {
			if seen[p.Amount] || p.Amount < 3000 || p.Amount > 9999 {
				t.Fatalf("set %d has the amount %d", n, p.Amount)
			}
			seen[p.Amount] = true
		}
		if changed.Text == params.Text || changed.Email != params.Email {
			t.Fatalf("%v was changed to %v", params, changed)
		}
	}
}
