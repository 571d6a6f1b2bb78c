package judge

import (
	"github.com/retrydrill/retrydrill/internal/attribute"
	"github.com/retrydrill/retrydrill/internal/history"
)

// noTimeout finds an attempt whose sender was still waiting when the harness ended its hang.
func noTimeout(a *attribute.Account) []Finding {
	for _, m := range a.H.Marks {
		if waited := keep(a.Attempts, func(r *history.Request) bool { return m.Kind == history.Outwaited && r.N == m.Request }); len(waited) > 0 {
			return one(Finding{Kind: waited[0].Kind, Attempts: waited, At: m.At})
		}
	}
	return nil
}
