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
	batch bool
	// statesFacts gives its contract roles, matters, notes and undoes.
	statesFacts bool
	failure     failurePath

	defect defect
	// faulty is the index of the step that has the defect.
	faulty int
	// spoiled names the fields that the defect changes, if it leaves a choice.
	spoiled []string
}

// The kinds of effect. Only a failure path makes the last two.
const (
	payment = "payment"
	mail    = "mail"
	note    = "note"
	refund  = "refund"
	alert   = "alert"
)

// failurePath is what an integration does after a decline. It always returns the money that it has moved.
type failurePath struct {
	// refundField has the amount of a refund. Without one, a refund only names its payment.
	refundField string
	// notice is the kind of effect that tells the customer of a declined payment, if any does.
	notice string
	// final keeps the order failed. Otherwise the next delivery tries again.
	final bool
}

// ordering is how a step arranges its list of lines.
type ordering string

const (
	noList         ordering = ""
	steady         ordering = "steady"
	shuffled       ordering = "shuffled"
	byID           ordering = "by the operation's id"
	rotatedOnRetry ordering = "rotated on a retry"
)

// step makes effects of one kind.
type step struct {
	kind string
	// from and below bound the amounts for which it is taken.
	from, below int
	// instalments is how many parts it has for amounts from splitFrom on.
	instalments, splitFrom int
	price                  price
	fields                 []field
	lines                  ordering
	// names is the kind of an earlier step, whose id it sends.
	names string
	// stated is set if the config's expect has its kind.
	stated bool
	// matters and notes are what a contract with facts says of its fields.
	matters, notes []string
}

func (s step) has(h holding) bool { return len(s.holding(h)) > 0 }

// holding returns the names of the fields that hold one of some things.
func (s step) holding(things ...holding) (names []string) {
	for _, f := range s.fields {
		if slices.Contains(things, f.holds) {
			names = append(names, f.name)
		}
	}
	return names
}

// bounds returns the counts that fit every amount.
func (s step) bounds() history.Expectation {
	counts := []int{s.parts(3000), s.parts(min(s.below-1, 9999)), s.parts(9999)}
	return history.Expectation{Kind: s.kind, Min: slices.Min(counts), Max: slices.Max(counts)}
}

// optional reports whether the config says that an operation can do without the step.
func (s step) optional() bool { return s.stated && s.bounds().Min == 0 }

// addLines splits an effect's share into a list.
func (s step) addLines(params map[string]string, c content) {
	if s.lines == noList {
		return
	}
	skus, first := []string{"tea", "cup", "pot"}, 0
	order := []int{0, 1, 2}
	switch s.lines {
	case shuffled:
		order = c.random.Perm(len(skus))
	case byID:
		first = int(sha256.Sum256([]byte(c.op.ID))[1])
	case rotatedOnRetry:
		first = c.attempt - 1
	}
	for at := range skus {
		n := order[(first+at)%len(skus)]
		params[fmt.Sprintf("lines.%d.sku", at)] = skus[n]
		params[fmt.Sprintf("lines.%d.price", at)] = strconv.Itoa(share(c.share, n+1, len(skus)))
	}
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
	constant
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
	{"quantity", constant, func(content) string { return "1" }},
	{"confirm", constant, func(content) string { return "true" }},
	{"account", constant, func(content) string { return "acct_main" }},
	{"last4", constant, func(content) string { return "9743" }},
	{"api_version", constant, func(content) string { return "2024-06-20" }},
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
	i := integration{parallel: random.IntN(3) == 0, batch: random.IntN(6) == 0, statesFacts: random.IntN(2) == 0}
	kinds := []string{payment, mail, note}
	random.Shuffle(len(kinds), func(a, b int) { kinds[a], kinds[b] = kinds[b], kinds[a] })
	kinds = kinds[:1+random.IntN(3)]
	expect := oneOf(random, "none", "none", "some", "all")
	if i.batch {
		kinds = kinds[:1]
	}
	always := random.IntN(len(kinds))
	for n, kind := range kinds {
		s := step{
			kind: kind, below: 10_000, instalments: oneOf(random, 1, 1, 2, 3), splitFrom: oneOf(random, 0, threshold()),
			price:  price{oneOf(random, 0, threshold()), oneOf(random, 0, 7, 19), oneOf(random, 1, 1, 5, 100)},
			fields: []field{oneOf(random, moneyFields...)},
			lines:  oneOf(random, noList, noList, noList, noList, steady, shuffled, byID, rotatedOnRetry),
			stated: expect == "all" || (expect == "some" && random.IntN(2) == 0),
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
		if n > 0 && !i.parallel && random.IntN(2) == 0 {
			s.names = oneOf(random, kinds[:n]...)
		}
		s.matters, s.notes = describe(s.fields, random)
		if kind == payment {
			i.failure.refundField = oneOf(random, "", "sum", "amount")
		}
		i.steps = append(i.steps, s)
	}
	if !i.batch {
		i.failure.notice, i.failure.final = oneOf(random, "", alert, mail), random.IntN(2) == 0
	}
	return i
}

// describe sorts fields as the author of a contract would, who leaves some out.
func describe(fields []field, random *rand.Rand) (matters, notes []string) {
	for _, f := range fields {
		prose, listed := f.name == "body" || f.name == "subject", random.IntN(2) == 0
		switch {
		case prose || f.holds == nothing:
			if listed {
				notes = append(notes, f.name)
			}
		case listed || f.holds == money || f.holds == recipient || f.holds == currency:
			matters = append(matters, f.name)
		}
	}
	return matters, notes
}

// settings returns what the integration's config and contract state before any question is answered.
func (i integration) settings() (stated settings) {
	roles := map[string]history.Role{payment: history.Money, mail: history.Notice, note: history.Record}
	for _, s := range i.steps {
		if s.stated {
			stated.expect = append(stated.expect, s.bounds())
		}
		if i.statesFacts {
			stated.facts = append(stated.facts, history.KindFacts{Kind: s.kind, Role: roles[s.kind], Matters: s.matters, Notes: s.notes})
		}
	}
	if i.statesFacts {
		stated.facts = append(stated.facts,
			history.KindFacts{Kind: refund, Role: history.Money, Undoes: []history.Undo{{Kind: payment}}},
			history.KindFacts{Kind: alert, Role: history.Notice}, history.KindFacts{Kind: mail, Role: history.Notice})
	}
	return stated
}

func (i integration) String() string {
	text := fmt.Sprintf("parallel %t, batch %t, facts %t, on failure %+v, defect %q in step %d %v",
		i.parallel, i.batch, i.statesFacts, i.failure, i.defect, i.faulty+1, i.spoiled)
	for _, s := range i.steps {
		text += fmt.Sprintf("\n  %s from %d below %d, %d parts from %d, %+v, stated %t, lines %q, names %q, matters %v, notes %v:",
			s.kind, s.from, s.below, s.instalments, s.splitFrom, s.price, s.stated, s.lines, s.names, s.matters, s.notes)
		for _, f := range s.fields {
			text += " " + f.name
		}
	}
	return text
}
