package composed

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/retrydrill/retrydrill/internal/history"
)

// order is the target's record of an operation.
type order struct {
	op history.Operation
	// balance is the sum of the amounts so far, and variant a coin that was tossed for the order.
	balance, variant int
	// failed is set once it has failed for good.
	failed bool
}

// job is one request that the target has to get through. It has several items only in a batch.
type job struct {
	step     int
	items    []item
	key      string
	attempts int
	done     bool
	// id is what the destination answered with, and paid the amount that was sent.
	id   string
	paid int
}

func (j *job) isFor(o *order) bool {
	return slices.ContainsFunc(j.items, func(it item) bool { return it.order == o })
}

type item struct {
	*order
	part int
}

// target is an integration with the state of one trial.
type target struct {
	integration
	*world
	orders []*order
	// waiting holds the orders that have no jobs yet.
	waiting           []*order
	jobs              []*job
	requests, invoice int
}

// accept stores an order, and returns it unless its parameters have changed.
func (t *target) accept(op history.Operation) (o *order, same bool) {
	i := slices.IndexFunc(t.orders, func(o *order) bool { return o.op.N == op.N })
	if i >= 0 {
		o = t.orders[i]
		if t.defect == forgetsSuccess {
			t.jobs, t.waiting = nil, []*order{o}
		}
		return o, o.op.Params == op.Params || t.defect == ignoresChange
	}
	o = &order{op: op, balance: op.Params.Amount, variant: t.random.IntN(2)}
	if len(t.orders) > 0 {
		o.balance += t.orders[len(t.orders)-1].balance
	}
	t.orders, t.waiting = append(t.orders, o), append(t.waiting, o)
	return o, true
}

// plan makes the jobs of the orders that wait.
func (t *target) plan() {
	var batch []item
	if t.defect == rebuildsItsBatch && len(t.waiting) > 0 && len(t.jobs) > 0 && !t.jobs[0].done {
		batch, t.jobs = t.jobs[0].items, nil
	}
	for _, o := range t.waiting {
		for n, s := range t.steps {
			for part := 1; part <= s.parts(o.op.Params.Amount); part++ {
				if t.batch {
					batch = append(batch, item{o, part})
				} else {
					t.addJob(n, item{o, part})
				}
			}
		}
	}
	if batch != nil {
		t.addJob(0, batch...)
	}
	t.waiting = nil
}

func (t *target) addJob(step int, items ...item) {
	last := items[len(items)-1]
	owner := last.op.ID + last.op.Tenant
	if t.defect == keyFromContent {
		owner = last.op.Params.Text
	}
	if t.defect == forgetsSuccess {
		owner += fmt.Sprint("-run-", len(t.h.Deliveries))
	}
	t.jobs = append(t.jobs, &job{step: step, items: items, key: fmt.Sprintf("%s-%d-%d", owner, step, last.part)})
}

// deliver does all that is left to do, and returns the state of one order.
func (t *target) deliver(op history.Operation) history.State {
	o, same := t.accept(op)
	if !same {
		return history.Rejected
	}
	if o.failed {
		return history.Failed
	}
	t.plan()
	open := slices.DeleteFunc(slices.Clone(t.jobs), func(j *job) bool { return j.done })
	if t.parallel {
		t.random.Shuffle(len(open), func(a, b int) { open[a], open[b] = open[b], open[a] })
	}
	state := history.Confirmed
	var declined *job
	for _, j := range open {
		outcome := t.perform(j)
		if outcome == history.Failed && t.steps[j.step].optional() {
			j.done = true // it can do without what its config calls optional
			continue
		}
		if j.isFor(o) && outcome != history.Confirmed && state != history.Failed {
			state = outcome
		}
		if j.isFor(o) && outcome == history.Failed && t.h.Requests[len(t.h.Requests)-1].Outcome == history.Declined {
			declined = j
		}
		if outcome != history.Confirmed && !t.parallel {
			break
		}
	}
	if declined != nil {
		t.fail(o, declined)
	}
	return state
}

// fail takes the failure path of an order, one of whose jobs was declined.
func (t *target) fail(o *order, declined *job) {
	for _, j := range t.jobs {
		if j.isFor(o) && j.id != "" && t.steps[j.step].kind == payment && t.defect != keepsMoney {
			params := map[string]string{"payment": j.id}
			if t.failure.refundField != "" {
				params[t.failure.refundField] = strconv.Itoa(j.paid)
			}
			t.send(call{kind: refund, key: j.key + "-refund", elements: []map[string]string{params}})
			j.done, j.id, j.key = false, "", j.key+"-again"
		}
	}
	if t.failure.notice != "" && t.steps[declined.step].kind == payment {
		params := map[string]string{"to": o.op.Params.Email, "subject": "Your card was declined for " + o.op.Params.Text}
		t.send(call{kind: t.failure.notice, key: declined.key + "-notice", elements: []map[string]string{params}})
	}
	o.failed = t.failure.final
}

func (t *target) perform(j *job) history.State {
	var d defect
	if j.step == t.faulty {
		d = t.defect
	}
	for range 2 {
		j.attempts++
		t.requests++
		key := j.key
		if d == keyPerAttempt {
			key += fmt.Sprint("-try-", j.attempts)
		}
		var elements []map[string]string
		for _, it := range j.items {
			elements = append(elements, t.build(j, it, d))
		}
		switch r := t.send(call{t.steps[j.step].kind, key, elements, t.batch, t.parallel}); {
		case r.Outcome == history.Declined:
			j.key += "-again"
			return history.Failed
		case r.InDoubt && d == lossIsFailure:
			return history.Failed
		case !r.InDoubt && !r.Refused:
			j.done, j.id = true, t.keys[key]
			return history.Confirmed
		case (r.InDoubt && d == lossIsSuccess) || (d == skipsFirstWrite && j == t.jobs[0]):
			j.done = true
			return history.Confirmed
		}
	}
	return history.Unknown
}

// share splits a total into parts, of which the last takes the remainder.
func share(total, part, parts int) int {
	if part < parts {
		return total / parts
	}
	return total - total/parts*(parts-1)
}

func (t *target) build(j *job, it item, d defect) map[string]string {
	s, amount := t.steps[j.step], it.op.Params.Amount
	t.invoice++
	c := content{
		op: it.op, total: s.price.total(amount), part: it.part, parts: s.parts(amount), recipient: it.op.Params.Email, currency: "eur",
		attempt: j.attempts, request: t.requests, invoice: 1000 + t.invoice, balance: it.balance, variant: it.variant,
		now: t.now(), random: t.random,
	}
	c.share = share(c.total, c.part, c.parts)
	d.spoil(&c, t.orders, s)
	j.paid = c.share
	params := map[string]string{}
	for _, f := range s.fields {
		params[f.name] = f.value(c)
		if d.empties(f, c) {
			params[f.name] = ""
		}
	}
	s.addLines(params, c)
	if s.names != "" {
		params["about"] = t.idOf(s.names, it.order, d)
	}
	if j.attempts > 1 {
		d.spoilFields(params, t.spoiled)
	}
	return params
}

// idOf returns the id of an order's first effect of a kind, if it has one.
func (t *target) idOf(kind string, o *order, d defect) string {
	for _, j := range t.jobs {
		if t.steps[j.step].kind == kind && j.id != "" && (j.isFor(o) || d == earlierID) {
			return j.id
		}
	}
	return ""
}
