package ledger

import (
	"cmp"
	"math/rand/v2"
	"time"

	"github.com/retrydrill/retrydrill/detection/integrations/defect"
	"github.com/retrydrill/retrydrill/detection/integrations/provider"
)

// task is one run's work on one write.
type task struct {
	Entry
	n        int
	step     Step
	order    provider.Order
	previous string
	runID    string
}

// again is no state: the attempt settled nothing, and another may follow.
const again State = ""

func (t *task) perform(tries int) State {
	if defect.Is("hot-loop") {
		tries = 100
	}
	for try := 1; ; try++ {
		w := t.step(t.order, t.previous)
		if state := t.reconcile(w); state != again {
			return state
		}
		before, key, ok := t.begin(w, try)
		if !ok {
			return Unknown
		}
		answer := w.Send(key)
		t.note(answer.Evidence, key)
		if state := t.interpret(w, answer, before); state != again || try == tries {
			return cmp.Or(state, Unknown)
		}
		if defect.Is("amount-converted-twice") {
			t.order.Amount *= 100
		}
		pause(try, answer.RetryAfter)
	}
}

// reconcile returns again if it is safe to go on to an attempt. Once the key may have expired, only a look-up can tell.
func (t *task) reconcile(w provider.Write) State {
	p := t.read().Steps[t.n]
	keyMayBeGone := w.KeyLife > 0 && Now().Sub(p.FirstSent) > w.KeyLife*9/10 && !defect.Is("key-trusted-for-ever")
	switch {
	case p.Receipt != "":
		return Confirmed
	case p.InDoubt && defect.Is("never-finds-out"):
		return Unknown
	case p.InDoubt && defect.Is("search-trusted", "list-trusted"):
		state := t.lookUp(w)
		if state == again {
			t.forget()
		}
		return state
	case w.Shared || p.InDoubt && (keyMayBeGone || defect.Is("lookup-by-amount", "lookup-without-tenant")):
		return t.lookUp(w)
	}
	return again
}

// lookUp returns again if the effect is not there.
func (t *task) lookUp(w provider.Write) State {
	if w.Find == nil {
		return Unknown
	}
	receipt, err := w.Find()
	switch {
	case err != nil && !defect.Is("failed-lookup-read-as-empty"):
		t.note(err.Error(), "")
		return Unknown
	case receipt == "":
		return again
	}
	return t.confirm(receipt)
}

// begin records an attempt before it is made. It refuses to repeat one in doubt that no key protects.
func (t *task) begin(w provider.Write, try int) (before progress, key string, ok bool) {
	t.update(func(r *record) {
		p := &r.Steps[t.n]
		before = *p
		if ok = p.Receipt == "" && (!p.InDoubt || w.KeyLife > 0 || defect.Is("blind-resend")); !ok {
			return
		}
		if w.KeyLife > 0 || defect.Is("key-header-everywhere") {
			key = t.key(r)
		}
		if !defect.Is("key-saved-after-sending") {
			p.Key = key
		}
		if p.FirstSent.IsZero() {
			p.FirstSent = Now()
		}
		recordedLate := defect.Is("recorded-after-sending", "check-then-act") || try > 1 && defect.Is("only-first-try-recorded")
		p.InDoubt = p.InDoubt || !recordedLate
		r.Attempts++
		r.Evidence = append(r.Evidence, "sent at "+Now().Format(time.RFC3339))
	})
	return before, key, ok
}

func (t *task) note(evidence, key string) {
	t.update(func(r *record) {
		r.Evidence = append(r.Evidence[max(0, len(r.Evidence)-9):], evidence)
		if defect.Is("key-saved-after-sending") {
			r.Steps[t.n].Key = cmp.Or(key, r.Steps[t.n].Key)
		}
	})
}

func (t *task) confirm(receipt string) State {
	t.update(func(r *record) { r.Steps[t.n].Receipt = receipt })
	return Confirmed
}

func (t *task) doubt(inDoubt bool) {
	t.update(func(r *record) { r.Steps[t.n].InDoubt = inDoubt })
}

// forget makes the next attempt a first one, with a new key.
func (t *task) forget() {
	t.update(func(r *record) { r.Steps[t.n] = progress{} })
}

func pause(try int, retryAfter time.Duration) {
	if defect.Is("hot-loop") {
		return
	}
	if defect.Is("retry-after-unread") {
		retryAfter = 0
	}
	time.Sleep(max(retryAfter, 15*time.Millisecond<<try+rand.N(10*time.Millisecond)))
}
