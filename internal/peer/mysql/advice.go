package mysql

import (
	"strconv"

	"github.com/go-mysql-org/go-mysql/mysql"

	"github.com/retrydrill/retrydrill/internal/explain"
	"github.com/retrydrill/retrydrill/internal/history"
)

// store marks MySQL's statements in a history.
const store history.Store = "mysql"

func init() {
	explain.Advise(explain.Advice{
		Store:    func(s history.Store) bool { return s == store },
		ReadOnly: []string{strconv.Itoa(mysql.ER_OPTION_PREVENTS_STATEMENT)},
		Words: map[string]explain.Words{"statement-rerun": {
			Inferred: "A statement that commits by itself was repeated after the connection ended before the reply. " +
				"Some frameworks reconnect and do that by themselves, or the target's own code retried it.",
			Mend: "Make the statement safe to repeat, with a unique key and ON DUPLICATE KEY UPDATE.",
		}},
	})
}
