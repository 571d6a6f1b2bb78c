package reports

import (
	"testing"

	. "github.com/onsi/gomega"

	"github.com/retrydrill/retrydrill/internal/history"
)

func TestPolicyRestatesTheHistory(t *testing.T) {
	const key, retry, restart, expiry, verify, stop = 0, 1, 2, 3, 4, 5
	doubt := func() *script { return newScript().deliver("a").attempt("k", history.Committed).lost() }
	restarted := func() *script { return doubt().mark(history.Killed, "").reply(history.Unknown).deliver("b") }
	changed := doubt().deliver("a").attempt("other", history.Committed)
	changed.Deliveries[1].Changed = true

	for name, c := range map[string]struct {
		script   *script
		question int
		want     []string
	}{
		"a key":                      {doubt(), key, []string{"Yes, in the Idempotency-Key header of POST /pay"}},
		"no key":                     {newScript().deliver("a").attempt("", history.Committed), key, []string{"No, not on POST /pay"}},
		"kept in a retry":            {doubt().attempt("k", history.Replayed), retry, []string{"Yes: the same key within one delivery"}},
		"changed in a redelivery":    {doubt().deliver("a").attempt("j", history.Committed), retry, []string{"No: another key in another delivery"}},
		"a new key after a refusal":  {newScript().deliver("a").attempt("k", history.Declined).attempt("j", history.Committed), retry, nil},
		"changed parameters":         {changed, retry, nil},
		"no restart":                 {doubt().attempt("k", history.Replayed), restart, nil},
		"kept over a restart":        {restarted().attempt("k", history.Replayed), restart, []string{"Yes: the same key after the worker was stopped"}},
		"lost in a restart":          {restarted().attempt("j", history.Committed), restart, []string{"No: another key after the worker was stopped"}},
		"a new key after expiry":     {restarted().jump(90000).attempt("j", history.Committed), restart, nil},
		"a jump within retention":    {doubt().jump(3600).deliver("a").attempt("k", history.Replayed), expiry, nil},
		"a blind resend":             {doubt().jump(90000).deliver("a").attempt("k", history.Committed), expiry, []string{"After 24 h; the target then sends again with the same key, without a look-up"}},
		"a look-up after expiry":     {doubt().jump(90000).deliver("a").lookup(), expiry, []string{"After 24 h; the target then looks up, and does not send again"}},
		"nothing after expiry":       {doubt().jump(90000).deliver("a"), expiry, []string{"After 24 h; the target then sends nothing when the operation is delivered again"}},
		"no doubt":                   {newScript().deliver("a").attempt("k", history.Committed).lookup(), verify, nil},
		"a look-up first":            {doubt().lookup().attempt("k", history.Replayed), verify, []string{"Looks it up with GET /pay"}},
		"a look-up before the doubt": {newScript().deliver("a").lookup().attempt("k", history.Committed).lost(), verify, []string{"Neither looks it up nor sends again"}},
		"giving up":                  {doubt().attempt("k", history.Unavailable).reply(history.Unknown), stop, []string{"After 2 unsuccessful attempts in a delivery, with the reply “unknown”"}},
		"being killed":               {restarted(), stop, nil},
		"succeeding":                 {doubt().attempt("k", history.Replayed).reply(history.Confirmed), stop, nil},
	} {
		var got []string
		for _, a := range newOverview(reportOf(c.script.trial("s", ""))).Policy()[c.question].Answers {
			got = append(got, a.Text)
		}
		NewWithT(t).Expect(got).To(Equal(c.want), name)
	}
}
