package story

import (
	"slices"
	"strconv"
	"strings"

	"github.com/retrydrill/retrydrill/internal/attribute"
	"github.com/retrydrill/retrydrill/internal/fake"
	"github.com/retrydrill/retrydrill/internal/history"
	"github.com/retrydrill/retrydrill/internal/learn"
)

// The parameter sets.
var (
	First   = history.Params{Amount: 4523, Text: "Order-first", Name: "Customer-ann", Email: "ann@example.com", Phone: "15550001111"}
	Second  = history.Params{Amount: 6171, Text: "Order-second", Name: "Customer-bob", Email: "bob@example.com", Phone: "15550002222"}
	Changed = history.Params{Amount: 7778, Text: "Order-changed", Name: First.Name, Email: First.Email, Phone: First.Phone}
)

// Given is the target and the config of a story.
type Given struct {
	history.Setting
	// clean is what the target does for one delivery without faults.
	clean []string
	// stated is the config's expect.
	stated    []history.Expectation
	runs, day int
}

func plainPayment() *Given {
	return &Given{
		Setting: history.Setting{
			Contracts:   []history.Contract{{Name: "bank", Key: "the Idempotency-Key header", Retention: 24 * 3600}},
			MaxAttempts: 30, APIKey: "sk_test_drill123",
		},
		clean: []string{"a sends"}, stated: []history.Expectation{{Kind: "payment", Min: 1, Max: 1}},
	}
}

func (g *Given) then(sentence string, expect ...history.Expectation) {
	if sentence != "" {
		g.clean = append(g.clean, sentence)
	}
	g.stated = append(g.stated, expect...)
}

// traits are the words that may follow "given" in a story.
var traits = map[string]func(*Given){
	"keyless":       func(g *Given) { g.Contracts[0].Key, g.Contracts[0].Retention = "", 0 },
	"forever":       func(g *Given) { g.Contracts[0].Retention = 0 },
	"findable":      func(g *Given) { g.Contracts[0].Findable = []string{"payment"} },
	"no-clock":      func(g *Given) { g.Clock = "none" },
	"clock":         func(g *Given) { g.Clock = "offset" },
	"tool":          func(g *Given) { g.IdempotentTool = "pay" },
	"at-most-once":  func(g *Given) { g.Promise = history.AtMostOnce },
	"at-least-once": func(g *Given) { g.Promise = history.AtLeastOnce },
	"once":          func(g *Given) { g.Promise = history.Once },
	"revise":        func(g *Given) { g.OnChange = history.Revise },
	"reviews":       func(g *Given) { g.Reviews = true },
	"no-expect":     func(g *Given) { g.stated = nil },
	"up-to-2":       func(g *Given) { g.stated[0].Max = 2 },
	"just-2":        func(g *Given) { g.stated[0].Min, g.stated[0].Max = 2, 2 },
	"no-limit":      func(g *Given) { g.stated[0].Max = -1 },
	"smtp": func(g *Given) {
		g.Contracts[0] = history.Contract{Name: fake.SMTP, SendOnly: true}
		g.Contracts[0].Kinds = []history.KindFacts{{Kind: fake.MailKind, Role: history.Notice, Matters: []string{"to", "attachments"}}}
		g.clean, g.stated[0].Kind = []string{"a sends to=$EMAIL,books"}, fake.MailKind
	},
	"3-parts": func(g *Given) {
		g.clean = []string{"a sends .part=1", "a sends .part=2", "a sends .part=3"}
		g.stated[0].Min, g.stated[0].Max = 3, 3
	},
	"customer-first": func(g *Given) {
		g.clean = slices.Insert(g.clean, 0, "a sends kind=customer")
		g.then("", history.Expectation{Kind: "customer", Max: 1})
	},
	"refunds": func(g *Given) { g.then("", history.Expectation{Kind: "refund", Max: -1, Undoes: "payment"}) },
	"saga": func(g *Given) {
		g.then("a sends kind=seat", history.Expectation{Kind: "seat", Min: 1, Max: 1}, history.Expectation{Kind: "refund", Max: -1, Undoes: "payment"})
	},
	"then-refund": func(g *Given) {
		g.then("a sends kind=refund", history.Expectation{Kind: "refund", Min: 1, Max: -1, Undoes: "payment"})
	},
	"mail-on-webhook": func(g *Given) {
		g.then("a hooked; a sends kind=mail; a acks", history.Expectation{Kind: "mail", Min: 1, Max: 1})
	},
	"no-destination": func(g *Given) {
		g.Contracts, g.Own, g.clean, g.stated = nil, []history.OwnKind{{Kind: "row"}}, []string{"reads 1"}, nil
	},
	"one-row": func(g *Given) { g.then("", history.Expectation{Kind: "row", Min: 1, Max: 1}) },
	"reversals": func(g *Given) {
		g.Own = append(g.Own, history.OwnKind{Kind: "reversal"})
		g.then("reads 0 kind=reversal", history.Expectation{Kind: "reversal", Max: -1, Undoes: "row"})
	},
	"no-reversal": func(g *Given) {
		g.Own = append(g.Own, history.OwnKind{Kind: "reversal"})
		g.then("reads 0 kind=reversal", history.Expectation{Kind: "reversal"})
	},
	"booked": func(g *Given) {
		g.Own = []history.OwnKind{{Kind: "row"}}
		g.then("reads 1")
	},
	"booked-on-webhook": func(g *Given) {
		g.Own = []history.OwnKind{{Kind: "row"}}
		g.then("reads 0; a hooked; a acks; reads 1")
	},
	"note-at-once": func(g *Given) {
		g.clean = nil
		g.then("a sends held; a sends kind=note; release", history.Expectation{Kind: "note", Min: 1, Max: 1})
	},
}

// CleanRun plays the target's clean sentences for an operation. A % in them is the number of the run,
// and $DAY how many days the clock was moved before it.
func (g *Given) CleanRun(op history.Operation) *history.History {
	g.runs++
	op.N = 1
	b := newBuilder(op, g.Setting)
	b.tell(strings.NewReplacer("%", strconv.Itoa(g.runs), "$DAY", strconv.Itoa(g.day)).Replace("a gets; " + strings.Join(g.clean, "; ") + "; a says confirmed; settled"))
	return &b.History
}

// Learn makes the clean runs.
func (g *Given) Learn() learn.Model {
	var evidence learn.Evidence
	for i, params := range []history.Params{First, Second, Changed, First} {
		op := history.Operation{ID: "op-clean" + strconv.Itoa(i), Tenant: "tenant-clean" + strconv.Itoa(i), Params: params}
		evidence.Clean = append(evidence.Clean, g.CleanRun(op))
	}
	return learn.Learn(evidence, g.stated)
}

// confirm makes the clean runs that a trial asks for.
func (g *Given) confirm(model *learn.Model, h *history.History) {
	for op, wanted, found := attribute.Wanted(h); found; op, wanted, found = attribute.Wanted(h) {
		g.day = int(wanted.Jumped / (24 * 3600))
		h.Setting.Confirmations = append(h.Setting.Confirmations, model.Confirm(wanted, g.CleanRun(op)))
	}
}

// add takes one of the traits, or a fact: role:KIND=ROLE, undoes:KIND=OTHER, and in the contract has-matters:KIND=FIELD
// and has-notes:KIND=FIELD, or in the config matters:KIND=FIELD, ignore:KIND=FIELD and expect:KIND=MIN-MAX.
func (g *Given) add(word string) {
	fact, statement, isFact := strings.Cut(word, ":")
	if !isFact {
		traits[word](g)
		return
	}
	kind, value, _ := strings.Cut(statement, "=")
	switch fact {
	case "role":
		g.factsOf(kind).Role = history.Role(value)
	case "undoes":
		facts := g.factsOf(kind)
		facts.Undoes = append(facts.Undoes, history.Undo{Kind: value})
	case "has-matters":
		facts := g.factsOf(kind)
		facts.Matters = append(facts.Matters, value)
	case "has-notes":
		facts := g.factsOf(kind)
		facts.Notes = append(facts.Notes, value)
	case "matters":
		g.Matters = history.FieldLists{kind: {value}}
	case "ignore":
		g.Ignore = history.FieldLists{kind: {value}}
	case "expect":
		least, most, _ := strings.Cut(value, "-")
		bounds := details{"min": least, "max": most}
		g.then("", history.Expectation{Kind: kind, Min: bounds.number("min"), Max: bounds.number("max")})
	default:
		panic("no such fact in a story: " + word)
	}
}

func (g *Given) factsOf(kind string) *history.KindFacts {
	kinds := &g.Contracts[0].Kinds
	i := slices.IndexFunc(*kinds, func(k history.KindFacts) bool { return k.Kind == kind })
	if i < 0 {
		i, *kinds = len(*kinds), append(*kinds, history.KindFacts{Kind: kind})
	}
	return &(*kinds)[i]
}
