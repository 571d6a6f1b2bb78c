package judge

import (
	"github.com/retrydrill/retrydrill/internal/attribute"
	"github.com/retrydrill/retrydrill/internal/content"
	"github.com/retrydrill/retrydrill/internal/history"
)

// Credential stands among a finding's Names for the API key. The others are variables.
const Credential = "${DRILL_API_KEY}"

// personalDataInKey finds the name, e-mail, phone or API key readable in an idempotency key.
func personalDataInKey(a *attribute.Account) []Finding {
	seen := map[string]bool{"": true}
	for _, r := range a.Attempts {
		key := r.SentKey()
		if seen[key] {
			continue
		}
		seen[key] = true
		for _, private := range []struct {
			variable string
			shows    bool
		}{
			{content.Email, content.Readable(a.Params.Email, key)}, {content.Name, content.Readable(a.Params.Name, key)},
			{content.Phone, content.Readable(a.Params.Phone, key)}, {Credential, r.KeyShowsCredential},
		} {
			if private.shows {
				return one(Finding{Kind: r.Kind, Attempts: []*history.Request{r}, Names: []string{private.variable}})
			}
		}
	}
	return nil
}
