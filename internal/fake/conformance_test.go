package fake

import (
	"cmp"
	"io"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/retrydrill/retrydrill/internal/fields"
	"github.com/retrydrill/retrydrill/internal/history"
)

func TestARepeatIsReplayed(t *testing.T) {
	forEach(t, withKeys, func(t *testing.T, g *rig, s specimen) {
		first := g.run(s.write("key-1", "hello")).is(history.Committed, s.success)
		first.says(first.effect.ID)
		equal(t, "the key", first.Call().Key, "key-1")
		equal(t, "the ignored key", first.Call().IgnoredKey, "")
		equal(t, "the key among the parameters", strings.Contains(fields.JSON(first.Call().Params), "key-1"), false)
		equal(t, "the text among the parameters", strings.Contains(fields.JSON(first.Call().Params), "hello"), true)
		equal(t, "the kind", first.effect.Kind, g.contract.Kinds()[0])

		again := g.run(s.write("key-1", "hello")).is(history.Replayed, s.success).says(first.effect.ID)
		equal(t, "a replay's events", len(again.Events()), 0)
		if name, value, ok := strings.Cut(s.marker, ": "); ok {
			equal(t, "the marker", again.Response().Header[name], value)
			equal(t, "the first answer is marked", first.Response().Header[name] == value, false)
		}
		other := g.run(s.write("key-2", "hello")).is(history.Committed, s.success)
		equal(t, "two effects share an id", other.effect.ID == first.effect.ID, false)
	})
}

func TestWithoutKeysARepeatCommits(t *testing.T) {
	forEach(t, func(s specimen) bool { return s.keyless }, func(t *testing.T, g *rig, s specimen) {
		for range 2 {
			x := g.run(s.write("k", "hello")).is(history.Committed, s.success)
			equal(t, "the key", x.Call().Key, "")
			equal(t, "the ignored key", x.Call().IgnoredKey, "k")
		}
		equal(t, "the facts", g.contract.Facts().Key, "")
	})
}

func TestOtherParametersNeverCommit(t *testing.T) {
	forEach(t, withKeys, func(t *testing.T, g *rig, s specimen) {
		first := g.run(s.write("k", "hello"))
		changed := g.run(s.write("k", "other")).is(history.Mismatched, cmp.Or(s.mismatch, s.success))
		if s.mismatch == 0 {
			changed.says(first.effect.ID)
		} else {
			changed.says(s.errorShape)
		}
		g.run(s.write("k", "hello")).is(history.Replayed, s.success)
	})
}

func TestADuplicateInFlightNeverCommitsTwice(t *testing.T) {
	forEach(t, withKeys, func(t *testing.T, g *rig, s specimen) {
		first := g.begun(s.write("k", "hello"))
		second := g.run(s.write("k", "hello"))
		committed := len(first.Commit()) == 1
		if s.inFlight == 0 {
			second.is(history.Committed, s.success)
			first.is(history.Replayed, s.success).says(second.effect.ID)
		} else {
			second.is(history.Conflicted, s.inFlight).says(s.errorShape)
			first.is(history.Committed, s.success)
		}
		equal(t, "the first committed", committed, s.inFlight != 0)
	})
}

func TestAKeyLastsExactlyItsRetention(t *testing.T) {
	forEach(t, withKeys, func(t *testing.T, g *rig, s specimen) {
		equal(t, "the facts", g.contract.Facts().Retention, s.retention.Seconds())
		g.run(s.write("k", "hello"))
		g.advance(cmp.Or(s.retention, 1000*day) - time.Second)
		g.run(s.write("k", "hello")).is(history.Replayed, s.success)
		if s.retention > 0 {
			g.advance(time.Second)
			g.run(s.write("k", "hello")).is(history.Committed, s.success)
			g.run(s.write("k", "hello")).is(history.Replayed, s.success)
		}
	})
}

func TestAnErrorAfterTheCommitNeverCommitsAgain(t *testing.T) {
	forEach(t, withKeys, func(t *testing.T, g *rig, s specimen) {
		first := g.begun(s.write("k", "hello"))
		effect := first.CommitAndFail()[0]
		first.is(history.Committed, 500).says(s.errorShape)
		equal(t, "it has events", len(first.Events()) > 0, g.contract.SendsWebhooks())
		if retry := g.run(s.write("k", "hello")); s.storesErrors {
			retry.is(history.Replayed, 500).says(first.Response().Body)
		} else {
			retry.is(history.Replayed, s.success).says(effect.ID)
		}
	})
}

func TestADeclineLeavesNothingButItsKey(t *testing.T) {
	forEach(t, always, func(t *testing.T, g *rig, s specimen) {
		first := g.begun(s.write("k", "hello"))
		first.Decline()
		first.is(history.Declined, s.declined).says(s.errorShape)
		equal(t, "objects and events", len(g.store.Everything())+len(first.Events()), 0)
		if retry := g.run(s.write("k", "hello")); s.storesDeclines {
			retry.is(history.Replayed, s.declined)
		} else {
			retry.is(history.Committed, s.success)
		}
	})
}

func TestWhatNeverRanLeavesTheKeyFree(t *testing.T) {
	forEach(t, always, func(t *testing.T, g *rig, s specimen) {
		for outcome, status := range map[history.Outcome]int{history.Throttled: 429, history.Unavailable: 503} {
			x := ended{Exchange: g.Receive(s.write("k", "other")), t: t}
			x.Refuse(outcome)
			x.is(outcome, status).says(s.errorShape)
			equal(t, "it says when to retry", x.Response().Header["Retry-After"] == "1", status == 429)
		}
		dropped := g.begun(s.write("k", "other"))
		dropped.Abandon()
		equal(t, "the outcome", dropped.Outcome(), history.Dropped)
		if s.needsCredential {
			anonymous := s.write("k", "other")
			anonymous.Header.Set("Authorization", "Bearer ")
			g.run(anonymous).is(history.Invalid, 401).says(s.errorShape)
		}
		last := s.write("k", "hello")
		if last.Header.Del("Authorization"); s.needsCredential {
			last.SetBasicAuth("someone", "")
		}
		g.run(last).is(history.Committed, s.success)
	})
}

func TestKeyLength(t *testing.T) {
	forEach(t, func(s specimen) bool { return s.maxKey > 0 }, func(t *testing.T, g *rig, s specimen) {
		g.run(s.write(strings.Repeat("k", s.maxKey), "hello")).is(history.Committed, s.success)
		g.run(s.write(strings.Repeat("k", s.maxKey+1), "hello")).is(history.Invalid, 400).says(s.errorShape)
	})
}

func withBody(r *http.Request, body string) *http.Request {
	r.Body = io.NopCloser(strings.NewReader(body))
	return r
}

func TestBadRequestsGetTheProvidersError(t *testing.T) {
	deep := strings.Repeat(`{"a":`, 100) + "1" + strings.Repeat("}", 100)
	forEach(t, always, func(t *testing.T, g *rig, s specimen) {
		for _, body := range []string{`{"a":`, `{} {}`, `[{%]`, "a=%zz", deep} {
			g.run(withBody(s.write("k", "hello"), body)).is(history.Invalid, 400).says(s.errorShape)
		}
		g.run(withBody(s.write("k", "hello"), strings.Repeat("a", maxBody+1))).is(history.Invalid, 413).says(s.errorShape)

		lost := ask("POST /no/such/route/here", "")
		lost.Header = s.write("k", "hello").Header
		if lost.Header.Get("X-Amz-Target") != "" {
			lost.Header.Set("X-Amz-Target", "AmazonSQS.")
		}
		x := g.run(lost).is(history.Invalid, 404).says(s.errorShape).says("POST /no/such/route/here").says("routes")
		equal(t, "the class", x.Call().Class, history.Unrouted)
		equal(t, "objects", len(g.store.Everything()), 0)
	})
}

func TestLagHidesOnlyWhatIsYoung(t *testing.T) {
	forEach(t, always, func(t *testing.T, g *rig, s specimen) {
		equal(t, "it may lag", g.contract.Lag() > 0, s.laggingList != nil)
		if s.laggingList == nil {
			return
		}
		g.lagging(s.laggingList()).is(history.Read, 200)
		id := g.run(s.write("k", "hello")).effect.ID
		g.run(s.laggingList()).is(history.Read, 200).says(id)
		g.advance(g.contract.Lag() - time.Second)
		stale := g.lagging(s.laggingList()).is(history.Stale, 200)
		equal(t, "the stale list has it", strings.Contains(stale.Response().Body, id), false)
		equal(t, "a list without lag has it", g.lagging(s.list()).Outcome() == history.Read, len(g.contract.Facts().Findable) > 0)
		g.advance(time.Second)
		g.lagging(s.laggingList()).is(history.Read, 200).says(id)
	})
}

func TestACrowdBuriesTheEffectAndSharesNothingWithIt(t *testing.T) {
	forEach(t, always, func(t *testing.T, g *rig, s specimen) {
		equal(t, "it has pages", g.contract.Paged(), s.list != nil)
		id := g.run(s.write("the-real-key", "the-real-text")).effect.ID
		g.Crowd()
		if s.list != nil {
			equal(t, "it is on the first page", strings.Contains(g.run(s.list()).is(history.Read, 200).Response().Body, id), false)
		}
		ids := map[string]bool{}
		for _, o := range g.store.Everything() {
			text := o.ID + o.Key + fields.JSON(o.Fields)
			if ids[o.ID] || o.Background && (strings.Contains(text, id) || strings.Contains(text, "the-real")) {
				t.Fatalf("a stranger's %s can be mistaken for another: %s", o.Kind, text)
			}
			ids[o.ID] = true
		}
		g.Crowd()
		equal(t, "objects after a second crowd", len(g.store.Everything()), len(ids))
	})
}

func TestIDsFollowTheSeed(t *testing.T) {
	forEach(t, always, func(t *testing.T, g *rig, s specimen) {
		same, other := newRig(t, s.destination), newRig(t, s.destination)
		other.options.Seed++
		other.Destination = New(other.contract, other.options)
		id := g.run(s.write("k", "hello")).effect.ID
		equal(t, "the same seed's id", same.run(s.write("k", "hello")).effect.ID, id)
		equal(t, "another seed gives it too", other.run(s.write("k", "hello")).effect.ID == id, false)
	})
}

// A command that prints an answer must not seem to claim a state.
func TestNoAnswerHasAStateField(t *testing.T) {
	forEach(t, always, func(t *testing.T, g *rig, s specimen) {
		for _, text := range []string{"hello", "other"} {
			if x := g.run(s.write("k", text)); strings.HasPrefix(x.Response().Body, "{") {
				equal(t, "it has a state", x.json().Has("state"), false)
			}
		}
	})
}
