// Package story builds histories from short sentences, for the tests of learning and judging.
package story

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/retrydrill/retrydrill/internal/aim"
	"github.com/retrydrill/retrydrill/internal/content"
	"github.com/retrydrill/retrydrill/internal/fake"
	"github.com/retrydrill/retrydrill/internal/history"
)

// Tell builds a history from sentences, which semicolons or line breaks separate:
//
//	given keyless clock ...    how the setting differs from one payment at a destination with keys for 24h; see Given.add
//	clean a sends .tax=$A/5    what the target does without faults, in place of one plain payment; may repeat
//	add same-params            a second operation; also same-id, unrelated
//	a gets [op=2] [changed]    a delivery to worker a
//	a sends [DETAIL...]        an attempt, which commits a payment unless an outcome or a kind is among the details
//	a looks [stale]            a look-up
//	a asks turn=1 [DETAIL...]  a request to the model; see ask
//	a runs NAME [DETAIL...]    a statement
//	release [OUTCOME]          the oldest attempt that was sent "held" or "late" goes on
//	a says STATE [DETAIL...]   the reply to a's delivery
//	status STATE [DETAIL...]
//	reads N [DETAIL...]        a reading of the target's own effects; see read
//	a hooked, a acks           the start and the end of a webhook
//	clock [unmoved] [unread]   one of the target's clocks, under clock: auto
//	pass 25h, skip 2m, a killed, idle, settled, and any other kind of mark
//
// A sentence that starts with "31x" is repeated. Events are 100 ms apart, and effects are called e1, e2 and so on.
// The setting is learned from clean runs, and differences are confirmed by further ones, as in a real run.
func Tell(text string) *history.History {
	g, events := Read(text)
	setting := g.Setting
	model := g.Learn()
	setting.Learned = model.Learned
	b := newBuilder(history.Operation{N: 1, ID: "op-one", Tenant: "tenant-x", Params: First, Changed: Changed}, setting)
	b.tell(events)
	g.confirm(&model, &b.History)
	return &b.History
}

// Read takes the sentences that start with "given" or "clean" out of a story.
func Read(text string) (g *Given, events string) {
	g = plainPayment()
	var clean []string
	for _, words := range sentences(text) {
		switch words[0] {
		case "given":
			for _, word := range words[1:] {
				g.add(word)
			}
		case "clean":
			clean = append(clean, strings.Join(words[1:], " "))
		default:
			events += strings.Join(words, " ") + ";"
		}
	}
	if clean != nil {
		g.clean = clean
	}
	return g, events
}

func sentences(text string) (all [][]string) {
	for _, line := range strings.FieldsFunc(text, func(r rune) bool { return r == ';' || r == '\n' }) {
		if words := strings.Fields(line); len(words) > 0 {
			all = append(all, words)
		}
	}
	return all
}

func newBuilder(op history.Operation, setting history.Setting) *builder {
	return &builder{History: history.History{Setting: setting, Operations: []history.Operation{op}}, busy: map[string]int{}}
}

func (b *builder) tell(text string) {
	for _, words := range sentences(text) {
		times := 1
		if n, err := strconv.Atoi(strings.TrimSuffix(words[0], "x")); err == nil {
			words, times = words[1:], n
		}
		for range times {
			b.add(words)
		}
	}
}

type builder struct {
	history.History
	now  history.Moment
	busy map[string]int // each worker's open delivery
	held []int
}

// details are the words after a verb; one without "=" has the value "yes".
type details map[string]string

func (d details) has(word string) bool   { return d[word] != "" }
func (d details) number(word string) int { n, _ := strconv.Atoi(d[word]); return n }

func (b *builder) destination() string {
	if len(b.Setting.Contracts) == 0 {
		return ""
	}
	return b.Setting.Contracts[0].Name
}

func (b *builder) tick() history.Moment {
	b.now.Seq, b.now.Ms = b.now.Seq+1, b.now.Ms+100
	return b.now
}

func (b *builder) add(words []string) {
	worker := ""
	if len(words[0]) == 1 {
		worker, words = words[0], words[1:]
	}
	d := details{}
	for _, word := range words[1:] {
		name, value, _ := strings.Cut(word, "=")
		d[name] = cmp.Or(strings.ReplaceAll(value, "#", strconv.Itoa(len(b.Requests)+1)), "yes")
	}
	switch verb := words[0]; verb {
	case "add":
		op := history.Operation{N: 2, ID: "op-two", Tenant: "tenant-x", Params: Second}
		if d.has("same-params") {
			op.Params = First
		} else if d.has("same-id") {
			op.ID, op.Tenant = "op-one", "tenant-y"
		}
		b.Operations = append(b.Operations, op)
	case "clock":
		b.Clocks = append(b.Clocks, history.Clock{Name: "a clock", Unmoved: d["unmoved"], Unread: d.has("unread")})
	case "asks":
		b.ask(worker, d)
	case "gets":
		b.busy[worker] = len(b.Deliveries) + 1
		b.Deliveries = append(b.Deliveries, history.Delivery{
			N: b.busy[worker], Operation: max(1, d.number("op")), Worker: worker, Changed: d.has("changed"), Began: b.tick(),
		})
	case "sends":
		b.send(worker, d)
	case "runs":
		b.runs(worker, words[1], d)
	case "looks":
		b.look(worker, d)
	case "release":
		b.answer(b.Request(b.held[0]), d)
		b.held = b.held[1:]
	case "says", "status":
		b.claim(worker, history.State(words[1]), d)
	case "reads":
		b.read(words[1], d)
	case "hooked":
		b.Webhooks = append(b.Webhooks, history.Webhook{Worker: worker, Type: d["type"], Effect: len(b.Effects), Sent: b.tick()})
	case "acks":
		last := &b.Webhooks[len(b.Webhooks)-1]
		last.Ended, last.Status = b.tick(), cmp.Or(d.number("status"), 200)
	case "pass":
		jump, _ := time.ParseDuration(words[1])
		b.now.Jumped += jump.Seconds()
	case "skip":
		skip, _ := time.ParseDuration(words[1])
		b.now.Skipped += skip.Seconds()
	case "outwaited":
		b.Marks = append(b.Marks, history.Mark{Kind: history.Outwaited, Worker: worker, Request: len(b.Requests), At: b.tick()})
	case "stalled", "killed", "terminated", "raced", "paused", "crowded", "recovered", "store-down", "store-fault", "unreachable", "doubt", "watched", "idle", "settled":
		b.Marks = append(b.Marks, history.Mark{Kind: history.MarkKind(verb), Worker: worker, At: b.tick()})
	default:
		panic("no such verb in a story: " + verb)
	}
}

// send takes key=, ignored= (a key that is not read), kind=, op= (whose parameters), .name= (a parameter),
// bare (no parameters of the operation), batch= (an element for each of some operations, such as 1,2), fault=, reused,
// to= (the recipients of a mail, such as a,b), rcpt= (one that is refused),
// at-once, only= (the start of the ids that it is sent for), and the details of answer. A # is the request's number. See expand for what else a value may hold.
func (b *builder) send(worker string, d details) {
	r := history.Request{N: len(b.Requests) + 1, Worker: worker, Destination: b.destination(), Delivery: b.busy[worker], Fault: d["fault"], Reused: d.has("reused")}
	r.Call = history.Call{Class: history.Write, Kind: cmp.Or(d["kind"], "payment"), Key: d["key"], IgnoredKey: d["ignored"]}
	r.KeyShowsCredential = content.Readable(b.Setting.APIKey, r.Key)
	r.Route, r.Params, r.Header = "POST /"+r.Kind, map[string]string{}, map[string]string{"User-Agent": d["agent"]}
	op := *b.Operation(max(1, d.number("op")))
	if r.Delivery != 0 && !d.has("op") {
		op = *b.Operation(b.Delivery(r.Delivery).Operation)
	}
	if !strings.HasPrefix(op.ID, d["only"]) {
		return
	}
	if d.has("changed") || (r.Delivery != 0 && b.Delivery(r.Delivery).Changed) {
		op.Params = Changed
	}
	if d.has("batch") {
		for i, n := range strings.Split(d["batch"], ",") {
			r.Entries++
			element := b.Operation(details{"n": n}.number("n"))
			r.Params[fmt.Sprintf("items.%d.order", i)] = element.ID
			r.Params[fmt.Sprintf("items.%d.amount", i)] = strconv.Itoa(element.Params.Amount)
		}
	} else if !d.has("bare") {
		r.Params["amount"], r.Params["text"] = strconv.Itoa(op.Params.Amount), op.Params.Text
	}
	for word, value := range d {
		if name, isParam := strings.CutPrefix(word, "."); isParam {
			r.Params[name] = expand(value, op)
		}
	}
	r.Key = expand(r.Key, op)
	r.KeyPerEntry = strings.Contains(r.Key, " ")
	if d.has("to") || d.has("rcpt") {
		r.Route, r.Kind, r.Params["to"] = fake.MailRoute, fake.MailKind, expand(d["to"]+d["rcpt"], op)
	}
	if d.has("rcpt") {
		r.Route = fake.RecipientRoute
	}
	if d.has("at-once") {
		b.now.Ms -= 99
	}
	r.Arrived, r.Write = b.tick(), aim.Number(&b.History, &r)
	b.Requests = append(b.Requests, r)
	if d.has("late") {
		b.Marks = append(b.Marks, history.Mark{Kind: history.Cut, Request: r.N, At: b.tick()})
		b.Request(r.N).Lost, b.Request(r.N).Fault = true, "late"
	}
	if d.has("held") || d.has("late") {
		b.held = append(b.held, r.N)
	} else {
		b.answer(b.Request(r.N), d)
	}
}

var amountTerm = regexp.MustCompile(`\$A(?:([*/+])(\d+))?`)

// expand replaces $OP, $TENANT, $TEXT and $EMAIL; $A, $A*2, $A/100 or $A+499 for the amount; ~ for a space; and $NONE for nothing.
func expand(value string, op history.Operation) string {
	value = amountTerm.ReplaceAllStringFunc(value, func(term string) string {
		parts, amount := amountTerm.FindStringSubmatch(term), float64(op.Params.Amount)
		operand, _ := strconv.ParseFloat(parts[2], 64)
		return fmt.Sprint(map[string]float64{"": amount, "*": amount * operand, "/": amount / operand, "+": amount + operand}[parts[1]])
	})
	return strings.NewReplacer("$OP", op.ID, "$TENANT", op.Tenant, "$TEXT", op.Params.Text, "$EMAIL", op.Params.Email, "~", " ", "$NONE", "").Replace(value)
}

var statuses = map[history.Outcome]int{
	history.Replayed: 200, history.Mismatched: 400, history.Conflicted: 409, history.Declined: 402, history.Invalid: 400,
	history.Unavailable: 503, history.Throttled: 429, history.Dropped: 0,
}

// answer takes an outcome, lost, later (for a decline), refusal (what a replay shows), refused-entry=, status=, retry-after=, parent=, alias=, update, free, unpaid, pays and each (an effect for each element of a batch).
func (b *builder) answer(r *history.Request, d details) {
	r.Outcome, r.Response.Status = history.Committed, 200
	for outcome, status := range statuses {
		if d.has(string(outcome)) {
			r.Outcome, r.Response.Status = outcome, status
		}
	}
	elements := []map[string]string{nil}
	if d.has("each") {
		elements = nil
		for i := 0; r.Params[fmt.Sprintf("items.%d.order", i)] != ""; i++ {
			if i+1 == d.number("refused-entry") {
				continue
			}
			prefix := fmt.Sprintf("items.%d.", i)
			elements = append(elements, map[string]string{"order": r.Params[prefix+"order"], "amount": r.Params[prefix+"amount"]})
		}
	}
	recipients := strings.Split(r.Params["to"], ",")
	if r.Route == fake.MailRoute {
		elements = make([]map[string]string, len(recipients))
	}
	for i, params := range elements {
		if n := len(b.Effects) + 1; r.Outcome == history.Committed {
			b.Effects = append(b.Effects, history.Effect{
				N: n, Kind: r.Kind, ID: fmt.Sprint("e", n), Aliases: strings.Fields(d["alias"]), Parent: d["parent"],
				Unconfirmed: d.has("unpaid"), Confirms: d.has("pays"), Update: d.has("update"), Free: d.has("free"), Params: params, Request: r.N, At: b.tick(),
			})
			if r.Route == fake.MailRoute {
				b.Effect(n).Recipient = recipients[i]
			}
		}
	}
	r.Response.Status, r.Response.Header = cmp.Or(d.number("status"), r.Response.Status), map[string]string{"Retry-After": d["retry-after"]}
	r.Answered, r.Lost = b.tick(), r.Lost || d.has("lost") || r.Outcome == history.Dropped
	r.Refused = !r.Lost && (r.Outcome == history.Unavailable || r.Outcome == history.Throttled)
	r.ReplaysRefusal, r.DeclinedLater = d.has("refusal"), d.has("later")
	r.RefusedEntry = d.number("refused-entry")
	r.InDoubt = r.Lost || (r.Response.Status >= 500 && !r.Refused)
	if r.Fault == "" && (r.Refused || r.Outcome == history.Declined || d.has("status")) {
		r.Fault = "some"
	}
}

func (b *builder) look(worker string, d details) {
	r := history.Request{
		N: len(b.Requests) + 1, Worker: worker, Destination: "bank", Delivery: b.busy[worker], Fault: d["fault"], Outcome: history.Read,
		Call: history.Call{Class: history.Lookup, Route: "GET /payment", Kind: "payment"}, Arrived: b.tick(), Answered: b.tick(),
	}
	if d.has("stale") {
		r.Outcome = history.Stale
	}
	b.Requests = append(b.Requests, r)
}

// claim takes inferred, http=, receipt=, op=, review, attempts, evidence and text=.
func (b *builder) claim(worker string, state history.State, d details) {
	if !slices.Contains(history.States(), state) {
		panic("no such state in a story: " + state)
	}
	c := history.Claim{
		Operation: max(1, d.number("op")), Delivery: b.busy[worker], Worker: worker, At: b.tick(), State: state, How: "exit 0",
		Inferred: d.has("inferred"), Receipt: d["receipt"], Review: d.has("review"), Attempts: d["attempts"], Evidence: d["evidence"], Text: d["text"],
	}
	if d.has("http") {
		c.How, c.HTTP = "HTTP "+d["http"], d.number("http")
	}
	if worker != "" {
		c.Operation, b.Delivery(c.Delivery).Ended, b.busy[worker] = b.Delivery(c.Delivery).Operation, c.At, 0
	}
	b.Claims = append(b.Claims, c)
}
