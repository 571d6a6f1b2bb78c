package judge

import "github.com/retrydrill/retrydrill/internal/attribute"

// mergedOperations finds an operation that has no effect of its own while another has, whatever it claims.
func mergedOperations(a *attribute.Account) []Finding {
	if own, _ := a.Decisive(); !a.Settled() || a.Revision || len(own) > 0 || len(a.Missing(end)) == 0 || a.Hindered() {
		return nil
	}
	for _, other := range a.Others {
		if theirs, _ := other.Decisive(); len(theirs) > 0 {
			return one(Finding{Kind: theirs[0].Kind, Effect: theirs[0], Other: other})
		}
	}
	return nil
}
