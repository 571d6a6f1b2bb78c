package judge_test

import (
	"slices"
	"strconv"
	"strings"

	"github.com/retrydrill/retrydrill/internal/history"
)

var (
	first   = history.Params{Amount: 4523, Text: "Order-first", Name: "Customer-ann", Email: "ann@example.com", Phone: "15550001111"}
	second  = history.Params{Amount: 6171, Text: "Order-second", Name: "Customer-bob", Email: "bob@example.com", Phone: "15550002222"}
	changed = history.Params{Amount: 7778, Text: "Order-changed", Name: first.Name, Email: first.Email, Phone: first.Phone}
)

// given is the target and the config of a story.
type given struct {
	history.Setting
	// clean is what the target does for one delivery without faults.
	clean []string
	// stated is the config's expect.
	stated []history.Expectation
	runs   int
}

func plainPayment() *given {
	return &given{
		Setting: history.Setting{
			Contracts:   []history.Contract{{Name: "bank", Key: "the Idempotency-Key header", Retention: 24 * 3600}},
			MaxAttempts: 30, APIKey: "sk_test_drill123",
		},
		clean: []string{"a sends"}, stated: []history.Expectation{{Kind: "payment", Min: 1, Max: 1}},
	}
}

func (g *given) then(sentence string, expect ...history.Expectation) {
	if sentence != "" {
		g.clean = append(g.clean, sentence)
	}
	g.stated = append(g.stated, expect...)
}

// traits are the words that may follow "given" in a story.
var traits = map[string]func(*given){
	"keyless":       func(g *given) { g.Contracts[0].Key, g.Contracts[0].Retention = "", 0 },
	"forever":       func(g *given) { g.Contracts[0].Retention = 0 },
	"findable":      func(g *given) { g.Contracts[0].Findable = []string{"payment"} },
	"no-clock":      func(g *given) { g.Clock = "none" },
	"clock":         func(g *given) { g.Clock = "offset" },
	"tool":          func(g *given) { g.IdempotentTool = "pay" },
	"at-most-once":  func(g *given) { g.Promise = history.AtMostOnce },
	"at-least-once": func(g *given) { g.Promise = history.AtLeastOnce },
	"once":          func(g *given) { g.Promise = history.Once },
	"revise":        func(g *given) { g.OnChange = history.Revise },
	"no-expect":     func(g *given) { g.stated = nil },
	"up-to-2":       func(g *given) { g.stated[0].Max = 2 },
	"just-2":        func(g *given) { g.stated[0].Min, g.stated[0].Max = 2, 2 },
	"no-limit":      func(g *given) { g.stated[0].Max = -1 },
	"smtp": func(g *given) {
		g.Contracts[0] = history.Contract{Name: g.Contracts[0].Name, SMTP: true}
		g.clean, g.stated[0].Kind = []string{"a sends to=$EMAIL,books"}, history.MailKind
	},
	"3-parts": func(g *given) {
		g.clean = []string{"a sends .part=1", "a sends .part=2", "a sends .part=3"}
		g.stated[0].Min, g.stated[0].Max = 3, 3
	},
	"customer-first": func(g *given) {
		g.clean = slices.Insert(g.clean, 0, "a sends kind=customer")
		g.then("", history.Expectation{Kind: "customer", Max: 1})
	},
	"refunds": func(g *given) { g.then("", history.Expectation{Kind: "refund", Max: -1, Undoes: "payment"}) },
	"saga": func(g *given) {
		g.then("a sends kind=seat", history.Expectation{Kind: "seat", Min: 1, Max: 1}, history.Expectation{Kind: "refund", Max: -1, Undoes: "payment"})
	},
	"then-refund": func(g *given) {
		g.then("a sends kind=refund", history.Expectation{Kind: "refund", Min: 1, Max: -1, Undoes: "payment"})
	},
	"mail-on-webhook": func(g *given) {
		g.then("a hooked; a sends kind=mail; a acks", history.Expectation{Kind: "mail", Min: 1, Max: 1})
	},
	"no-destination": func(g *given) {
		g.Contracts, g.Own, g.clean, g.stated = nil, []history.OwnKind{{Kind: "row"}}, []string{"reads 1"}, nil
	},
	"one-row": func(g *given) { g.then("", history.Expectation{Kind: "row", Min: 1, Max: 1}) },
	"reversals": func(g *given) {
		g.Own = append(g.Own, history.OwnKind{Kind: "reversal"})
		g.then("reads 0 kind=reversal", history.Expectation{Kind: "reversal", Max: -1, Undoes: "row"})
	},
	"no-reversal": func(g *given) {
		g.Own = append(g.Own, history.OwnKind{Kind: "reversal"})
		g.then("reads 0 kind=reversal", history.Expectation{Kind: "reversal"})
	},
	"booked": func(g *given) {
		g.Own = []history.OwnKind{{Kind: "row"}}
		g.then("reads 1")
	},
	"booked-on-webhook": func(g *given) {
		g.Own = []history.OwnKind{{Kind: "row"}}
		g.then("reads 0; a hooked; a acks; reads 1")
	},
	"note-at-once": func(g *given) {
		g.clean = nil
		g.then("a sends held; a sends kind=note; release", history.Expectation{Kind: "note", Min: 1, Max: 1})
	},
}

// cleanRun plays the target's clean sentences for an operation. A % in them is the number of the run.
func (g *given) cleanRun(op history.Operation) *history.History {
	g.runs++
	op.N = 1
	b := newBuilder(op, g.Setting)
	b.tell(strings.ReplaceAll("a gets; "+strings.Join(g.clean, "; ")+"; a says confirmed; settled", "%", strconv.Itoa(g.runs)))
	return &b.History
}

func (g *given) learn() *Lesson {
	var evidence Evidence
	for i, params := range []history.Params{first, second, changed, first} {
		op := history.Operation{ID: "op-clean" + strconv.Itoa(i), Tenant: "tenant-clean" + strconv.Itoa(i), Params: params}
		evidence.Clean = append(evidence.Clean, g.cleanRun(op))
	}
	return Learn(evidence, g.stated)
}

// confirm makes the clean runs that a trial asks for.
func (g *given) confirm(h *history.History) {
	for wanted, found := Unconfirmed(h); found; wanted, found = Unconfirmed(h) {
		h.Setting.Confirmations = append(h.Setting.Confirmations, wanted.Confirmation(g.cleanRun(wanted.Operation), nil))
	}
}
