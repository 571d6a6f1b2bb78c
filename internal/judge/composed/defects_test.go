package composed

import (
	"maps"
	"math/rand/v2"
	"slices"
)

type defect string

const (
	taxTwice         defect = "a retry adds tax again"
	otherRecipient   defect = "a retry goes to a default recipient"
	otherCurrency    defect = "a retry has a default currency"
	noReference      defect = "a retry lacks its reference"
	emptyDocument    defect = "a retry has an empty file"
	earlierAmount    defect = "an operation gets the amount of the one before"
	keyPerAttempt    defect = "each attempt has a new key"
	forgetsSuccess   defect = "each delivery starts over, under new keys"
	keyFromContent   defect = "the key is made from the content"
	lossIsSuccess    defect = "no answer is taken for success"
	lossIsFailure    defect = "no answer is taken for failure"
	ignoresChange    defect = "changed parameters are confirmed"
	rebuildsItsBatch defect = "a batch in doubt is rebuilt with what came since"
	wrongConstant    defect = "a retry has another constant"
	swappedFields    defect = "a retry swaps two fields"
	droppedField     defect = "a retry leaves out a field"
	skipsFirstWrite  defect = "a first write that fails is skipped"
	keepsMoney       defect = "a decline leaves the money taken"
	earlierID        defect = "an operation names an effect of the one before"
)

// rules has the violation that must show each defect.
var rules = map[defect]string{
	taxTwice: "wrong-effect", otherRecipient: "wrong-effect", otherCurrency: "wrong-effect", noReference: "wrong-effect",
	emptyDocument: "wrong-effect", earlierAmount: "wrong-effect",
	keyPerAttempt: "duplicate-effect", forgetsSuccess: "duplicate-effect", rebuildsItsBatch: "duplicate-effect",
	keyFromContent: "merged-operations", lossIsSuccess: "false-success", lossIsFailure: "false-failure", ignoresChange: "mismatch-ignored",
	wrongConstant: "wrong-effect", swappedFields: "wrong-effect", droppedField: "wrong-effect", earlierID: "wrong-effect",
	skipsFirstWrite: "false-success", keepsMoney: "false-failure",
}

// plant returns the integration with one defect that it can have, in a step that every operation takes.
func plant(i integration, random *rand.Rand) integration {
	var always []int
	for n, s := range i.steps {
		if s.from == 0 && s.below > 9999 {
			always = append(always, n)
		}
	}
	i.defect, i.faulty, i.spoiled = oneOf(random, slices.Sorted(maps.Keys(rules))...), oneOf(random, always...), nil
	s := i.steps[i.faulty]
	has := s.has
	// spoil picks some of the fields that hold certain things.
	spoil := func(count int, things ...holding) bool {
		names := s.holding(things...)
		random.Shuffle(len(names), func(a, b int) { names[a], names[b] = names[b], names[a] })
		i.spoiled = names[:min(count, len(names))]
		return len(names) >= count
	}
	possible := true
	switch i.defect {
	case taxTwice, keyPerAttempt: // these may be in a step that only large amounts take, too
		if n := random.IntN(len(i.steps)); i.steps[n].parts(9999) > 0 {
			i.faulty = n
		}
	case otherRecipient:
		possible = has(recipient)
	case otherCurrency:
		possible = has(currency)
	case earlierAmount: // without its reference, such an effect is just a duplicate of the one before
		possible = has(reference)
	case noReference:
		possible = has(reference)
	case emptyDocument:
		possible = has(document)
	case wrongConstant:
		possible = spoil(1, constant)
	case swappedFields:
		possible = spoil(2, constant, currency, recipient, money, reference)
	case droppedField:
		possible = spoil(1, constant, currency, recipient, money, reference, document)
	case earlierID:
		possible = s.names != "" && slices.ContainsFunc(always, func(n int) bool { return i.steps[n].kind == s.names })
	case lossIsSuccess:
		possible = s.exact()
	case lossIsFailure: // anywhere else, what is left behind is only a step towards the operation
		possible = s.exact() && (s.kind == payment || i.writesFrom(i.faulty+1) == 0)
	case skipsFirstWrite:
		possible = i.faulty == 0 && s.exact() && !i.batch && i.writesFrom(0) > 1
	case keepsMoney:
		declinable := slices.ContainsFunc(i.steps[i.faulty+1:], func(later step) bool { return later.parts(9999) > 0 && !later.optional() })
		possible = s.kind == payment && (declinable || s.parts(9999) > 1) && !i.batch
		// A known miss, in internal/judge/README.md: a kind that is under expect and has no role is not taken for money.
		possible = possible && (i.statesFacts || !s.stated)
	case rebuildsItsBatch:
		possible = i.batch
	}
	if !possible {
		return plant(i, random)
	}
	return i
}

// exact reports whether all of a step's parts are required.
func (s step) exact() bool { return !s.stated || s.bounds().Min == s.bounds().Max }

// writesFrom counts the writes of a large amount, from the step with an index on.
func (i integration) writesFrom(first int) (writes int) {
	for _, s := range i.steps[first:] {
		writes += s.parts(9999)
	}
	return writes
}

// mayBeAsked reports whether the design leaves the defect to a question. Any other must be a violation outright.
func (i integration) mayBeAsked() bool {
	s := i.steps[i.faulty]
	// A constant does not follow the operation, so only a contract can say that it matters.
	unexplained := func(names ...string) bool {
		return !slices.ContainsFunc(names, func(name string) bool {
			return !slices.Contains(s.holding(constant, currency), name) || (i.statesFacts && slices.Contains(s.matters, name))
		})
	}
	switch i.defect {
	case otherCurrency:
		return unexplained(s.holding(currency)...)
	case wrongConstant, swappedFields, droppedField:
		return unexplained(i.spoiled...)
	case lossIsSuccess, skipsFirstWrite: // a notice beside another effect
		return i.statesFacts && s.kind == mail && !s.stated && i.writesFrom(0) > s.parts(9999)
	case lossIsFailure: // nothing says that the step moves money
		return !i.statesFacts && !s.stated && i.writesFrom(i.faulty+1) > 0
	case keepsMoney:
		return !i.statesFacts
	}
	return false
}

// spoilFields changes the named fields of a retry as the defect does.
func (d defect) spoilFields(params map[string]string, names []string) {
	switch d {
	case wrongConstant:
		params[names[0]] = "2"
	case swappedFields:
		params[names[0]], params[names[1]] = params[names[1]], params[names[0]]
	case droppedField:
		delete(params, names[0])
	}
}

// spoil changes the content of an attempt as the defect does.
func (d defect) spoil(c *content, earlier []*order, s step) {
	retry := c.attempt > 1
	switch {
	case d == taxTwice && retry:
		c.share += c.share / 5
	case d == otherRecipient && retry:
		c.recipient = "billing@example.com"
	case d == otherCurrency && retry:
		c.currency = "usd"
	case d == earlierAmount && earlier[0].op.N != c.op.N:
		amount := earlier[0].op.Params.Amount
		c.share = share(s.price.total(amount), c.part, s.parts(amount))
	}
}

// empties reports whether the defect leaves a field empty in an attempt.
func (d defect) empties(f field, c content) bool {
	return c.attempt > 1 && ((d == noReference && f.holds == reference) || (d == emptyDocument && f.holds == document))
}
