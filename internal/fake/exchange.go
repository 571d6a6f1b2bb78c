package fake

import (
	"cmp"
	"net/http"

	"github.com/retrydrill/retrydrill/internal/contract"
	"github.com/retrydrill/retrydrill/internal/fake/provider"
	"github.com/retrydrill/retrydrill/internal/fake/store"
	"github.com/retrydrill/retrydrill/internal/history"
)

// Exchange is one request on its way through a destination. One goroutine drives it, phase by phase,
// and may wait for as long as it likes between phases: those are the gates.
//
// Receive is followed by Refuse, Abandon or Begin. If Begin returns true, exactly one of Commit,
// CommitAndFail, Decline and Abandon follows.
type Exchange struct {
	destination *Destination
	request     *provider.Request
	route       *route // nil if unrouted
	malformed   *provider.Refusal
	call        history.Call

	key         scopedKey
	fingerprint string
	held        *keyRecord
	// batch is nil unless the route has a Batch.
	batch batch

	outcome        history.Outcome
	response       history.Response
	events         []Event
	replaysRefusal bool
	inDoubt        bool
	declinedLater  bool
	awaitsCustomer bool
	refusedEntry   int
	// object is what the write made or, in a replay, had made.
	object *store.Object
}

// Call is the request as the destination understands it. Nothing in it is redacted.
func (x *Exchange) Call() history.Call { return x.call }

// Outcome is empty until the exchange has ended.
func (x *Exchange) Outcome() history.Outcome { return x.outcome }

// Response has the whole body, and every header but Content-Length.
func (x *Exchange) Response() history.Response { return x.response }

// AwaitsCustomer reports whether a decline has left an object that the customer can still pay.
func (x *Exchange) AwaitsCustomer() bool { return x.awaitsCustomer }

// ReplaysRefusal reports whether the answer is a refusal that was stored under the key. Its status does not tell.
func (x *Exchange) ReplaysRefusal() bool { return x.replaysRefusal }

// InDoubt reports whether the answer is a server error, which leaves the outcome unknown. Its status does not tell.
func (x *Exchange) InDoubt() bool { return x.inDoubt }

// Events are the webhook events of this exchange's commit, in order.
func (x *Exchange) Events() []Event { return x.events }

// Refuse answers, before the key is read, that the destination is Unavailable or the client Throttled.
func (x *Exchange) Refuse(o history.Outcome) {
	if o != history.Throttled {
		x.refuse(o, provider.Refusef(provider.Unavailable, http.StatusServiceUnavailable, "The service is unavailable for the moment."))
		return
	}
	refused := provider.Refusef(provider.Throttled, 0, "Too many requests. Try again in a second.")
	x.answer(o, x.refusalBy(x.destination.contract.terms.Throttle, refused), x.request.ID)
}

// Begin authenticates, validates and takes the key. It returns false if the exchange is answered already.
// With lagging set, a look-up that may lag misses what is younger than its lag.
func (x *Exchange) Begin(lagging bool) bool {
	if refused := x.validate(); refused != nil {
		x.refuse(history.Invalid, refused)
		return false
	}
	x.destination.mu.Lock()
	defer x.destination.mu.Unlock()
	if x.route.Read != nil {
		x.lookUp(lagging)
		return false
	}
	if x.batch != nil {
		return x.takeKeys()
	}
	return x.takeKey()
}

func (x *Exchange) validate() *provider.Refusal {
	c, r := x.destination.contract, x.request
	switch {
	case x.route == nil && x.malformed != nil && (c.dialect.ByAction || c.translator.Decode != nil || c.describes(r)):
		// Where the body names the route, a bad body is the cause.
		return x.malformed
	case x.route == nil && c.describes(r):
		return provider.Refusef(provider.Unrouted, http.StatusNotFound,
			"The request matches the `when` of no route for %s in retrydrill's %s destination. Add a route without `when` after them.", x.call.Route, c.terms.Name)
	case x.route == nil && c.terms.OpenAPI.WhyLost(r.Method, r.Path) != "":
		return provider.Refusef(provider.Unrouted, http.StatusNotFound, "%s gives no route for %s, because %s. Fix the reference, or add the route under `routes`.",
			c.terms.OpenAPI.File, x.call.Route, c.terms.OpenAPI.WhyLost(r.Method, r.Path))
	case x.route == nil:
		return provider.Refusef(provider.Unrouted, http.StatusNotFound,
			"retrydrill's %s destination has no route %s. Add it under `routes` in a contract: see docs/reference/contracts.md.", c.terms.Name, x.call.Route)
	case !c.authorises(x.route, r):
		return provider.Refusef(provider.Unauthorised, http.StatusUnauthorized, "The request has no credential in its Authorization header. Any value will do.")
	case x.malformed != nil:
		return x.malformed
	case x.batch != nil:
		return x.batch.validate()
	}
	if x.route.Check != nil {
		if refused := x.route.Check(r); refused != nil {
			return refused
		}
	}
	if x.route.Write != nil && x.route.keyUse() != contract.IgnoresKey {
		return c.checkKey(r)
	}
	return nil
}

func (x *Exchange) lookUp(lagging bool) {
	d := x.destination
	read := func(s *store.Store) (provider.Reply, history.Outcome) {
		answer, refused := x.route.Read(s, x.request)
		switch {
		case refused == nil && x.route.class == history.Plain:
			return answer, history.Unchanged
		case refused == nil:
			return answer, history.Read
		case refused.Reason == provider.NotFound:
			return x.refusal(refused), history.Read
		}
		return x.refusal(refused), history.Invalid
	}
	answer, outcome := read(&d.store)
	if lag := x.route.lag; lagging && lag > 0 {
		if late, _ := read(d.store.Lagging(lag)); late.Body != answer.Body || late.Status != answer.Status {
			answer, outcome = late, history.Stale
		}
	}
	x.answer(outcome, answer, x.request.ID)
}

// Commit carries out the write. It returns no effect if nothing was committed: the object's state did not allow
// the write, it changed nothing, or a duplicate that the contract let in has ended first.
func (x *Exchange) Commit() []history.Effect { return x.commit(false) }

// CommitAndFail is Commit with the contract's server error for an answer. Where the contract does not store errors,
// a retry with the key gets the success.
func (x *Exchange) CommitAndFail() []history.Effect { return x.commit(true) }

func (x *Exchange) commit(fail bool) []history.Effect {
	x.destination.mu.Lock()
	defer x.destination.mu.Unlock()
	if x.batch != nil {
		return x.commitBatch(fail)
	}
	return x.write(fail)
}

// write needs the lock.
func (x *Exchange) write(fail bool) []history.Effect {
	d, r := x.destination, x.request
	if x.duplicateEndedFirst() {
		x.endAsRepeat()
		return nil
	}
	done, refused := x.route.Write(&d.store, r)
	if refused != nil {
		x.refuseWithKey(refused)
		return nil
	}
	answer := done.Answer(r)
	result := &storedResult{reply: answer, request: r.ID, object: done.Object, refusedEntry: r.RefusedEntry, current: done.Answer}
	x.object, x.refusedEntry = done.Object, r.RefusedEntry
	if fail {
		answer = x.serverError()
		if d.contract.terms.StoresErrors {
			result = &storedResult{reply: answer, request: r.ID}
		}
	}
	x.releaseKey(result)
	if x.route.keyUse() == contract.EndsKey && done.Object != nil {
		d.endKeyOf(done.Object)
	}
	outcome := history.Unchanged
	var effects []history.Effect
	for i, part := range done.Parts() {
		part.Effect.Kind = cmp.Or(part.Effect.Kind, x.route.Kind)
		outcome, effects = history.Committed, append(effects, part.Effect)
		x.events = append(x.events, d.eventsOf(x.withOwnEvents(part), i)...)
	}
	x.answer(outcome, answer, r.ID)
	return effects
}

// Decline gives the provider's definite refusal, which has no effect.
func (x *Exchange) Decline() {
	x.destination.mu.Lock()
	defer x.destination.mu.Unlock()
	if x.duplicateEndedFirst() {
		x.endAsRepeat()
		return
	}
	refused := provider.Refusef(provider.Declined, 0, "The request was declined.")
	if x.route.Decline != nil {
		refused = cmp.Or(x.route.Decline(&x.destination.store, x.request), refused)
	}
	x.refuseWithKey(refused)
}

// refuseWithKey refuses a write that has taken its key.
func (x *Exchange) refuseWithKey(refused *provider.Refusal) {
	c := x.destination.contract
	outcome, rule := history.Invalid, contract.Answer{Status: refused.Status}
	if refused.Reason == provider.Declined {
		outcome, rule = history.Declined, c.terms.Decline
		if own := x.route.own; own != nil && own.Decline != nil {
			rule = *own.Decline
		}
	}
	answer := x.refusalBy(rule, refused)
	if refused.Incomplete != nil {
		answer, x.awaitsCustomer = *refused.Incomplete, true
		answer.Refused = refused.Reason
	}
	var result *storedResult
	if c.terms.StoresDeclines {
		result = &storedResult{reply: answer, request: x.request.ID}
	}
	x.releaseKey(result)
	x.answer(outcome, answer, x.request.ID)
}

// Abandon frees the key as if the request had never come.
func (x *Exchange) Abandon() {
	x.destination.mu.Lock()
	defer x.destination.mu.Unlock()
	x.releaseKey(nil)
	x.outcome = history.Dropped
}
