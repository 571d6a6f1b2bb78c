package redis

import (
	"github.com/retrydrill/retrydrill/internal/explain"
	"github.com/retrydrill/retrydrill/internal/history"
)

// store marks Redis's statements in a history. They are commands, and a transaction is one statement.
const store history.Store = "redis"

func init() {
	explain.Advise(explain.Advice{
		Store:    func(s history.Store) bool { return s == store },
		ReadOnly: []string{"NOREPLICAS"},
		Words: map[string]explain.Words{
			"read-then-write": {Mend: "Check and write in one step, and go by its reply: SET with NX, a script, or WATCH and MULTI."},
			"crash-between-commits": {
				Mend: "Write what belongs together in one MULTI or script. Before a request, store its key, and reuse that: a job may always run twice.",
			},
			"statement-rerun": {
				Inferred: "A command was repeated. go-redis and other clients do that by themselves when the connection ends before the reply: " +
					"the caller sees no error. Or the target's own code retried it.",
				Mend: "Make the command safe to repeat, such as a script that checks the operation's id. If it queues a job, make the job safe to run twice.",
			},
			"commit-in-doubt": {
				Inferred: "A lost connection was read as proof that the command had not run, so the work was done again.",
				Mend:     "After an error, read what is stored before trying again. If the command queues a job, make the job safe to run twice.",
			},
		},
	})
}
