package composed

import (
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
)

// rules has the violation that must show each defect.
var rules = map[defect]string{
	taxTwice: "wrong-effect", otherRecipient: "wrong-effect", otherCurrency: "wrong-effect", noReference: "wrong-effect",
	emptyDocument: "wrong-effect", earlierAmount: "wrong-effect",
	keyPerAttempt: "duplicate-effect", forgetsSuccess: "duplicate-effect", rebuildsItsBatch: "duplicate-effect",
	keyFromContent: "merged-operations", lossIsSuccess: "false-success", lossIsFailure: "false-failure", ignoresChange: "mismatch-ignored",
}

// plant returns the integration with one defect that it can have, in a step that every operation takes.
func plant(i integration, random *rand.Rand) integration {
	var always []int
	for n, s := range i.steps {
		if s.from == 0 && s.below > 9999 {
			always = append(always, n)
		}
	}
	// Without expect, only the step that an operation ends with is required.
	required := always[len(always)-1]
	i.defect = oneOf(random, taxTwice, taxTwice, otherRecipient, otherCurrency, noReference, emptyDocument, earlierAmount,
		keyPerAttempt, forgetsSuccess, keyFromContent, lossIsSuccess, lossIsFailure, ignoresChange, rebuildsItsBatch)
	i.faulty = oneOf(random, always...)

	has := func(h holding) bool {
		return slices.ContainsFunc(i.steps[i.faulty].fields, func(f field) bool { return f.holds == h })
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
	case lossIsSuccess, lossIsFailure:
		i.faulty = required
		possible = !i.statesExpect || i.expect()[required].Min == i.expect()[required].Max
	case rebuildsItsBatch:
		possible = i.batch
	}
	if !possible {
		return plant(i, random)
	}
	return i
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
