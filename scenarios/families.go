package scenarios

// families has the names that each scenario's variants can have, without their write, statement, turn or service.
// With them a mistyped --scenario is refused before anything is built.
var families = map[string]string{
	"lost-response":      "before-quit close cut-body hang hang-up late-retry new-connection reply reply-other-worker reset resumed-later reused-connection whole-delivery",
	"concurrent-workers": "after-commit after-key at-once before-key long-hold one-worker two-workers",
	"worker-restart":     "after-lost-reply kill-after-commit kill-before-commit term-after-commit",
	"param-mismatch":     "after-confirmed after-unknown",
	"key-expiry":         "after-success crowded killed responses-lost",
	"same-content":       "at-once in-turn second-lost",
	"redelivery":         "next-day other-worker same-worker",
	"manual-review":      "lookups-down",
	"lost-request":       "once whole-delivery",
	"late-request":       "after-key before-key",
	"stale-lock":         "after-commit before-commit",
	"error-after-commit": "500 502 mail",
	"lookup-lag":         "crowded once whole-delivery",
	"declined":           "after-accepting once one-recipient",
	"partial-batch":      "first last",
	"outage":             "421 421-lasting 429 429-lasting 451 451-lasting 503 503-lasting one-recipient",
	"unreachable":        "refused timeout",
	"slow-response":      "bandwidth latency",
	"tenant-scope":       "at-once in-turn same-params-at-once same-params-in-turn second-lost",
	"two-operations":     "kill outage",
	"service-failure":    "any close-between close-held drop-between drop-held",
	"store-failure":      "after-commit read-only reply-closed reply-reset serialization",
	"store-race":         "other-operation recover same-operation webhook",
	"store-crash":        "after-commit before-commit",
	"duplicate-webhook":  "after-crash after-failure at-once in-turn new-envelope",
	"webhook-race":       "after-redelivery before-later-write before-response beside-status during-status in-place-of-response out-of-order",
	"model-failure":      "bad-call cut-stream error kill outage",
	"model-repeats":      "after-lost-response reordered same-arguments",
}
