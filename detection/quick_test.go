//go:build !detection && !soak

package detection

import (
	"strings"
	"testing"
)

// quick names, for each scenario that needs only Go, the integration that stands for it in a plain "go test".
var quick = map[string]integration{
	"clean":              {"pay", "email-in-key"},
	"lost-response":      {"pay", "silence-read-as-failure"},
	"concurrent-workers": {"message", "check-then-act"},
	"worker-restart":     {"pay", "key-per-run"},
	"param-mismatch":     {"pay", "params-not-compared"},
	"key-expiry":         {"pay", "key-trusted-for-ever"},
	"same-content":       {"pay", "key-from-content"},
	"redelivery":         {"message", "success-forgotten"},
	"manual-review":      {"pay-review", "status-without-evidence"},
	"lost-request":       {"pay", "silence-read-as-success"},
	"late-request":       {"pay", "list-trusted"},
	"stale-lock":         {"message-lease", "expired-lease-restarts"},
	"error-after-commit": {"pay", "new-key-after-500"},
	"lookup-lag":         {"pay", "search-trusted"},
	"declined":           {"pay", "status-unchecked"},
	"partial-batch":      {"sqs-batch", "failed-list-unread"},
	"outage":             {"pay", "hot-loop"},
	"unreachable":        {"pay", "connect-error-swallowed"},
	"slow-response":      {"pay", "body-read-once"},
	"tenant-scope":       {"pay", "key-without-tenant"},
	"two-operations":     {"queue", "batch-retried-whole"},
	"service-failure":    {"queue-broker", "publish-unconfirmed"},
	"model-failure":      {"agent-keyed", "key-from-call-id"},
	"model-repeats":      {"agent-keyed", "key-from-arguments"},
	"duplicate-webhook":  {"shop", "seen-before-handled"},
	"webhook-race":       {"shop", "order-found-by-receipt"},
}

func TestEachScenarioCatchesADefectAndPassesItsTwin(t *testing.T) {
	for _, scenario := range listedScenarios(t) {
		if strings.HasPrefix(scenario, "store-") { // needs PostgreSQL
			continue
		}
		t.Run(scenario, func(t *testing.T) {
			t.Parallel()
			for _, f := range defects() {
				if f.scenarioID() == scenario && f.integration() == quick[scenario] {
					f.expect(t, "violation")
					if passed := (integration{config: f.config}).expectSafe(t, "--scenario", f.scenario); passed == 1 && scenario != "clean" {
						t.Error("the correct twin passed only the clean trial")
					}
					return
				}
			}
			t.Fatal("quick names no defect that this scenario catches")
		})
	}
}
