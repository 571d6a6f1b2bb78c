package fake_test

import (
	"cmp"
	"io"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/retrydrill/retrydrill/internal/fake"
	"github.com/retrydrill/retrydrill/internal/fake/faketest"
	"github.com/retrydrill/retrydrill/internal/fields"
	"github.com/retrydrill/retrydrill/internal/history"
)

func TestARepeatIsReplayed(t *testing.T) {
	forEach(t, withKeys, func(t *testing.T, g *faketest.Rig, s specimen) {
		first := g.Run(s.write("key-1", "hello")).Is(history.Committed, s.success)
		first.Says(first.Effect.ID)
		faketest.Equal(t, "the key", first.Call().Key, "key-1")
		faketest.Equal(t, "the ignored key", first.Call().IgnoredKey, "")
		faketest.Equal(t, "the key among the parameters", strings.Contains(fields.JSON(first.Call().Params), "key-1"), false)
		faketest.Equal(t, "the text among the parameters", strings.Contains(fields.JSON(first.Call().Params), "hello"), true)
		faketest.Equal(t, "the kind", first.Effect.Kind, first.Call().Kind)
		faketest.Equal(t, "the kind is listed", slices.Contains(g.Contract.Kinds(), first.Effect.Kind), true)

		again := g.Run(s.write("key-1", "hello")).Is(history.Replayed, s.success).Says(first.Effect.ID)
		faketest.Equal(t, "a replay's events", len(again.Events()), 0)
		if name, value, ok := strings.Cut(s.marker, ": "); ok {
			faketest.Equal(t, "the marker", again.Response().Header[name], value)
			faketest.Equal(t, "the first answer is marked", first.Response().Header[name] == value, false)
		}
		other := g.Run(s.write("key-2", "hello")).Is(history.Committed, s.success)
		faketest.Equal(t, "two effects share an id", other.Effect.ID == first.Effect.ID, false)
	})
}

func TestWithoutKeysARepeatCommits(t *testing.T) {
	forEach(t, func(s specimen) bool { return s.keyless }, func(t *testing.T, g *faketest.Rig, s specimen) {
		for range 2 {
			x := g.Run(s.write("k", "hello")).Is(history.Committed, s.success)
			faketest.Equal(t, "the key", x.Call().Key, "")
			faketest.Equal(t, "the ignored key", x.Call().IgnoredKey, "k")
		}
		faketest.Equal(t, "the facts", g.Contract.Facts().Key, "")
	})
}

func TestOtherParametersNeverCommit(t *testing.T) {
	forEach(t, withKeys, func(t *testing.T, g *faketest.Rig, s specimen) {
		first := g.Run(s.write("k", "hello"))
		changed := g.Run(s.write("k", "other")).Is(history.Mismatched, cmp.Or(s.mismatch, s.success))
		if s.mismatch == 0 {
			changed.Says(first.Effect.ID)
		} else {
			changed.Says(s.errorShape)
		}
		g.Run(s.write("k", "hello")).Is(history.Replayed, s.success)
	})
}

func TestADuplicateInFlightNeverCommitsTwice(t *testing.T) {
	forEach(t, withKeys, func(t *testing.T, g *faketest.Rig, s specimen) {
		first := g.Begun(s.write("k", "hello"))
		second := g.Run(s.write("k", "hello"))
		committed := len(first.Commit()) > 0
		if s.inFlight == 0 {
			second.Is(history.Committed, s.success)
			first.Is(history.Replayed, s.success).Says(second.Effect.ID)
		} else {
			second.Is(history.Conflicted, s.inFlight).Says(s.errorShape)
			first.Is(history.Committed, s.success)
		}
		faketest.Equal(t, "the first committed", committed, s.inFlight != 0)
	})
}

func TestAKeyLastsExactlyItsRetention(t *testing.T) {
	forEach(t, withKeys, func(t *testing.T, g *faketest.Rig, s specimen) {
		faketest.Equal(t, "the facts", g.Contract.Facts().Retention, s.retention.Seconds())
		g.Run(s.write("k", "hello"))
		g.Advance(cmp.Or(s.retention, 1000*day) - time.Second)
		g.Run(s.write("k", "hello")).Is(history.Replayed, s.success)
		if s.retention > 0 {
			g.Advance(time.Second)
			g.Run(s.write("k", "hello")).Is(history.Committed, s.success)
			g.Run(s.write("k", "hello")).Is(history.Replayed, s.success)
		}
	})
}

func TestAnErrorAfterTheCommitNeverCommitsAgain(t *testing.T) {
	forEach(t, withKeys, func(t *testing.T, g *faketest.Rig, s specimen) {
		first := g.Begun(s.write("k", "hello"))
		effect := first.CommitAndFail()[0]
		first.Is(history.Committed, 500).Says(s.errorShape)
		faketest.Equal(t, "it has events", len(first.Events()) > 0, g.Contract.SendsWebhooks() && !s.silent)
		if retry := g.Run(s.write("k", "hello")); s.storesErrors {
			retry.Is(history.Replayed, 500).Says(first.Response().Body)
		} else {
			retry.Is(history.Replayed, s.success).Says(effect.ID)
		}
	})
}

func TestADeclineLeavesNothingButItsKey(t *testing.T) {
	forEach(t, always, func(t *testing.T, g *faketest.Rig, s specimen) {
		first := g.Begun(s.write("k", "hello"))
		first.Decline()
		first.Is(history.Declined, s.declined).Says(s.errorShape)
		faketest.Equal(t, "objects and events", len(g.Objects())+len(first.Events()), s.keptOfDecline)
		if retry := g.Run(s.write("k", "hello")); s.storesDeclines {
			retry.Is(history.Replayed, s.declined)
			faketest.Equal(t, "it replays a refusal", retry.ReplaysRefusal(), true)
		} else {
			retry.Is(history.Committed, s.success)
		}
	})
}

func TestWhatNeverRanLeavesTheKeyFree(t *testing.T) {
	forEach(t, always, func(t *testing.T, g *faketest.Rig, s specimen) {
		for outcome, status := range map[history.Outcome]int{history.Throttled: cmp.Or(s.throttled, 429), history.Unavailable: 503} {
			x := g.Arrived(s.write("k", "other"))
			x.Refuse(outcome)
			x.Is(outcome, status).Says(s.errorShape)
			faketest.Equal(t, "it says when to retry", x.Response().Header["Retry-After"] == "1", outcome == history.Throttled && s.retryAfter)
		}
		dropped := g.Begun(s.write("k", "other"))
		dropped.Abandon()
		faketest.Equal(t, "the outcome", dropped.Outcome(), history.Dropped)
		if s.needsCredential {
			anonymous := s.write("k", "other")
			anonymous.Header.Set("Authorization", "Bearer ")
			g.Run(anonymous).Is(history.Invalid, cmp.Or(s.unauthorised, 401)).Says(s.errorShape)
		}
		last := s.write("k", "hello")
		last.Header.Del("Authorization")
		if s.needsCredential {
			last.SetBasicAuth("someone", "")
		}
		g.Run(last).Is(history.Committed, s.success)
	})
}

func TestKeyLength(t *testing.T) {
	forEach(t, func(s specimen) bool { return s.maxKey > 0 }, func(t *testing.T, g *faketest.Rig, s specimen) {
		g.Run(s.write(strings.Repeat("k", s.maxKey), "hello")).Is(history.Committed, s.success)
		g.Run(s.write(strings.Repeat("k", s.maxKey+1), "hello")).Is(history.Invalid, 400).Says(s.errorShape)
	})
}

func withBody(r *http.Request, body string) *http.Request {
	r.Body = io.NopCloser(strings.NewReader(body))
	return r
}

func TestBadRequestsGetTheProvidersError(t *testing.T) {
	deep := strings.Repeat(`{"a":`, 100) + "1" + strings.Repeat("}", 100)
	forEach(t, always, func(t *testing.T, g *faketest.Rig, s specimen) {
		for _, body := range []string{`{"a":`, `{} {}`, `[{%]`, "a=%zz", deep} {
			g.Run(withBody(s.write("k", "hello"), body)).Is(history.Invalid, cmp.Or(s.invalid, 400)).Says(s.errorShape)
		}
		g.Run(withBody(s.write("k", "hello"), strings.Repeat("a", 1<<20+1))).Is(history.Invalid, 413).Says(s.errorShape)

		lost := faketest.Ask("POST /no/such/route/here", "")
		lost.Header = s.write("k", "hello").Header
		if lost.Header.Get("X-Amz-Target") != "" {
			lost.Header.Set("X-Amz-Target", "AmazonSQS.")
		}
		x := g.Run(lost).Is(history.Invalid, 404).Says(s.errorShape).Says("POST /no/such/route/here").Says("routes")
		faketest.Equal(t, "the class", x.Call().Class, history.Unrouted)
		faketest.Equal(t, "objects", len(g.Objects()), 0)
	})
}

func TestLagHidesOnlyWhatIsYoung(t *testing.T) {
	forEach(t, always, func(t *testing.T, g *faketest.Rig, s specimen) {
		faketest.Equal(t, "it may lag", g.Contract.Lag() > 0, s.laggingList != nil || s.lagsElsewhere)
		if s.laggingList == nil {
			return
		}
		g.Lagging(s.laggingList()).Is(history.Read, 200)
		id := g.Run(s.write("k", "hello")).Effect.ID
		g.Run(s.laggingList()).Is(history.Read, 200).Says(id)
		g.Advance(g.Contract.Lag() - time.Second)
		stale := g.Lagging(s.laggingList()).Is(history.Stale, 200)
		faketest.Equal(t, "the stale list has it", strings.Contains(stale.Response().Body, id), false)
		faketest.Equal(t, "a list without lag has it", g.Lagging(s.list()).Outcome() == history.Read, len(g.Contract.Facts().Findable) > 0)
		g.Advance(time.Second)
		g.Lagging(s.laggingList()).Is(history.Read, 200).Says(id)
	})
}

func TestACrowdBuriesTheEffectAndSharesNothingWithIt(t *testing.T) {
	forEach(t, always, func(t *testing.T, g *faketest.Rig, s specimen) {
		faketest.Equal(t, "it has pages", g.Contract.Paged(), s.list != nil)
		id := g.Run(s.write("the-real-key", "the-real-text")).Effect.ID
		g.Crowd()
		if s.list != nil {
			faketest.Equal(t, "it is on the first page", strings.Contains(g.Run(s.list()).Is(history.Read, 200).Response().Body, id), false)
		}
		ids := map[string]bool{}
		for _, o := range g.Objects() {
			text := o.ID + o.Key + fields.JSON(o.Fields)
			if ids[o.ID] || o.Background && (strings.Contains(text, id) || strings.Contains(text, "the-real")) {
				t.Fatalf("a stranger's %s can be mistaken for another: %s", o.Kind, text)
			}
			ids[o.ID] = true
		}
		g.Crowd()
		faketest.Equal(t, "objects after a second crowd", len(g.Objects()), len(ids))
	})
}

func TestIDsFollowTheSeed(t *testing.T) {
	forEach(t, always, func(t *testing.T, g *faketest.Rig, s specimen) {
		same, other := faketest.New(t, s.destination), faketest.New(t, s.destination)
		other.Options.Seed++
		other.Destination = fake.New(other.Contract, other.Options)
		id := g.Run(s.write("k", "hello")).Effect.ID
		faketest.Equal(t, "the same seed's id", same.Run(s.write("k", "hello")).Effect.ID, id)
		faketest.Equal(t, "another seed gives it too", other.Run(s.write("k", "hello")).Effect.ID == id, false)
	})
}

// A command that prints an answer must not seem to claim a state.
func TestNoAnswerHasAStateField(t *testing.T) {
	forEach(t, func(s specimen) bool { return !s.hasState }, func(t *testing.T, g *faketest.Rig, s specimen) {
		for _, text := range []string{"hello", "other"} {
			if x := g.Run(s.write("k", text)); strings.HasPrefix(x.Response().Body, "{") {
				faketest.Equal(t, "it has a state", x.JSON().Has("state"), false)
			}
		}
	})
}
