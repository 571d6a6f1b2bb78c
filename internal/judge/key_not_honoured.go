package judge

import (
	"slices"

	"github.com/retrydrill/retrydrill/internal/attribute"
	"github.com/retrydrill/retrydrill/internal/history"
)

// keyNotHonoured finds a key that was sent where the destination does not read one.
func keyNotHonoured(a *attribute.Account) []Finding {
	i := slices.IndexFunc(a.Attempts, func(r *history.Request) bool { return r.IgnoredKey != "" && r.Key == "" })
	if i < 0 || a.MayRepeat() {
		return nil
	}
	return one(Finding{Kind: a.Attempts[i].Kind, Attempts: a.Attempts[i : i+1]})
}
