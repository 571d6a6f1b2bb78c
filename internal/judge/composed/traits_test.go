package composed

import (
	"crypto/sha256"
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"time"

	"github.com/retrydrill/retrydrill/internal/history"
)

// integration is a correct target, until a defect is planted in it.
type integration struct {
	steps []step
	// parallel sends all requests at once, in any order.
	parallel bool
	// batch sends the parts of the only step as the elements of one request, for all operations that wait.
	batch        bool
	statesExpect bool

	defect defect
	// faulty is the index of the step that has the defect.
	faulty int
}

// step makes effects of one kind.
type step struct {
	kind string
	// from and below bound the amounts for which it is taken.
	from, below int
	// instalments is how many parts it has for amounts from splitFrom on.
	instalments, splitFrom int
	price                  price
	fields                 []field
}

func (s step) parts(amount int) int {
	switch {
	case amount < s.from || amount >= s.below:
		return 0
	case amount < s.splitFrom:
		return 1
	}
	return s.instalments
}

// price turns an operation's amount into a total.
type price struct{ freeShippingFrom, taxPercent, roundTo int }

func (p price) total(amount int) int {
	if amount < p.freeShippingFrom {
		amount += 499
	}
	amount += amount * p.taxPercent / 100
	return (amount + p.roundTo/2) / p.roundTo * p.roundTo
}

// content is what a target knows when it builds an effect's parameters.
type content struct {
	op                  history.Operation
	total, share        int
	part, parts         int
	recipient, currency string
	attempt, request    int
	invoice, balance    int
	variant             int
	now                 time.Time
	random              *rand.Rand
}

// field is a parameter, with what it holds of the operation.
type field struct {
	name  string
	holds holding
	value func(content) string
}

type holding int

const (
	nothing holding = iota
	money
	recipient
	currency
	reference
	document
)

func number(of func(content) int) func(content) string {
	return func(c content) string { return strconv.Itoa(of(c)) }
}

func decimal(cents int) string { return fmt.Sprintf("%d.%02d", cents/100, cents%100) }

// Each step has one of these.
var moneyFields = []field{
	{"amount", money, number(func(c content) int { return c.share })},
	{"total_minor", money, number(func(c content) int { return c.share })},
	{"price.value", money, func(c content) string { return decimal(c.share) }},
	{"debit", money, number(func(c content) int { return -c.share })},
	{"body", money, func(c content) string {
		return fmt.Sprintf("Invoice INV-%d of %s: please pay $%s.", c.invoice, c.now.Format("2 January 2006"), decimal(c.share))
	}},
}

var otherFields = []field{
	{"to", recipient, func(c content) string { return c.recipient }},
	{"envelope", recipient, func(c content) string { return fmt.Sprintf("%s <%s>", c.op.Params.Name, c.recipient) }},
	{"unit", currency, func(c content) string { return c.currency }},
	{"order", reference, func(c content) string { return c.op.Tenant + "/" + c.op.ID }},
	{"subject", reference, func(c content) string {
		return fmt.Sprintf("%s (%d/%d), %s, no. %d", c.op.Params.Text, c.part, c.parts, c.now.Format(time.DateOnly), c.invoice)
	}},
	{"file", document, func(c content) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(c.op.Params.Text))) }},
	{"shipping", nothing, number(func(c content) int { return min(499, max(0, c.total-c.op.Params.Amount)) })},
	{"balance", nothing, number(func(c content) int { return c.balance })},
	{"part", nothing, number(func(c content) int { return c.part })},
	{"last4", nothing, func(content) string { return "9743" }},
	{"api_version", nothing, func(content) string { return "2024-06-20" }},
	{"attempt", nothing, number(func(c content) int { return c.attempt })},
	{"request_number", nothing, number(func(c content) int { return c.request })},
	{"invoice_number", nothing, number(func(c content) int { return c.invoice })},
	{"created", nothing, number(func(c content) int { return int(c.now.Unix()) })},
	{"sent_at", nothing, func(c content) string { return c.now.Format(time.RFC3339Nano) }},
	{"due", nothing, func(c content) string { return c.now.AddDate(0, 0, c.total/200).Format(time.DateOnly) }},
	{"trace", nothing, func(c content) string { return fmt.Sprintf("%08x-%04d", c.random.Uint32(), c.random.IntN(10_000)) }},
	{"shard", nothing, number(func(c content) int { return int(sha256.Sum256([]byte(c.op.ID))[0] % 2) })},
	{"variant", nothing, number(func(c content) int { return c.variant })},
	{"signature", nothing, func(c content) string {
		return fmt.Sprintf("%x", sha256.Sum256(fmt.Append(nil, c.share, c.attempt)))
	}},
}

func oneOf[T any](random *rand.Rand, choices ...T) T { return choices[random.IntN(len(choices))] }

func compose(random *rand.Rand) integration {
	threshold := func() int { return 3500 + 500*random.IntN(12) }
	i := integration{parallel: random.IntN(3) == 0, batch: random.IntN(6) == 0, statesExpect: random.IntN(2) == 0}
	kinds := []string{"payment", "mail", "note"}[:1+random.IntN(3)]
	if i.batch {
		kinds = kinds[:1]
	}
	always := random.IntN(len(kinds))
	for n, kind := range kinds {
		s := step{
			kind: kind, below: 10_000, instalments: oneOf(random, 1, 1, 2, 3), splitFrom: oneOf(random, 0, threshold()),
			price:  price{oneOf(random, 0, threshold()), oneOf(random, 0, 7, 19), oneOf(random, 1, 1, 5, 100)},
			fields: []field{oneOf(random, moneyFields...)},
		}
		if optional := random.IntN(4); n != always && optional == 0 {
			s.from = threshold()
		} else if n != always && optional == 1 {
			s.below = threshold()
		}
		for _, f := range otherFields {
			if random.IntN(4) == 0 || (i.batch && f.name == "order") {
				s.fields = append(s.fields, f)
			}
		}
		i.steps = append(i.steps, s)
	}
	return i
}

// expect returns what the integration's config states, or nil.
func (i integration) expect() []history.Expectation {
	if !i.statesExpect {
		return nil
	}
	var expect []history.Expectation
	for _, s := range i.steps {
		counts := []int{s.parts(3000), s.parts(min(s.below-1, 9999)), s.parts(9999)}
		expect = append(expect, history.Expectation{Kind: s.kind, Min: slices.Min(counts), Max: slices.Max(counts)})
	}
	return expect
}

func (i integration) String() string {
	text := fmt.Sprintf("parallel %t, batch %t, expect %v, defect %q in step %d", i.parallel, i.batch, i.expect(), i.defect, i.faulty+1)
	for _, s := range i.steps {
		text += fmt.Sprintf("\n  %s from %d below %d, %d parts from %d, %+v:", s.kind, s.from, s.below, s.instalments, s.splitFrom, s.price)
		for _, f := range s.fields {
			text += " " + f.name
		}
	}
	return text
}
