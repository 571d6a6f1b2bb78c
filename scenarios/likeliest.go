package scenarios

import (
	"slices"

	"github.com/retrydrill/retrydrill/internal/config"
)

// likeliest lists the trials that --fail-fast starts with. The scenarios are those that catch the most defects in
// detection/README.md, and of each a variant that starts few workers and waits for little.
var likeliest = []string{
	"lost-response/reset",
	"lost-response/reply", // stands for the first where there is no destination
	"worker-restart/kill-after-commit",
	"lost-response/whole-delivery",
	"redelivery/same-worker",
	"concurrent-workers/before-key",
	"concurrent-workers/two-workers",
	"same-content/in-turn",
	"key-expiry/killed",
	"error-after-commit/500",
	"store-crash/after-commit",
	"store-race/same-operation",
	"duplicate-webhook/in-turn",
	"lost-request/whole-delivery",
	"param-mismatch/after-confirmed",
	"tenant-scope/in-turn",
	"declined/once",
}

// rank returns a trial's place among the likeliest, from 1, or 0.
func (v *variant) rank(scenario string) int {
	if v.unlikely {
		return 0
	}
	return 1 + slices.IndexFunc(likeliest, func(name string) bool { return config.Covers(name, scenario+"/"+v.name) })
}
