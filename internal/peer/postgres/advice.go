package postgres

import (
	"github.com/retrydrill/retrydrill/internal/explain"
	"github.com/retrydrill/retrydrill/internal/history"
)

func init() {
	explain.Advise(explain.Advice{
		Store:    func(store history.Store) bool { return store == "" },
		ReadOnly: []string{"25006"},
		Words: map[string]explain.Words{"statement-rerun": {
			Inferred: "A statement that commits by itself was repeated. Go's database/sql does that by itself with lib/pq, when the connection closes " +
				"before the reply: the caller sees no error. Or the target's own code retried it.",
			Mend: "Make the statement safe to repeat, with a unique key and ON CONFLICT DO NOTHING. No driver repeats a COMMIT that is sent apart.",
		}},
	})
}
