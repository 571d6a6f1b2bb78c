package harness

import (
	"cmp"
	"slices"
	"time"

	"github.com/retrydrill/retrydrill/internal/content"
	"github.com/retrydrill/retrydrill/internal/fake"
	"github.com/retrydrill/retrydrill/internal/history"
	"github.com/retrydrill/retrydrill/internal/trial"
)

// Facts are what the config says of the target, and what its clean run showed.
type Facts struct {
	// Writes are the writes of the clean run, in order. There are none only under destination: none without a real service.
	Writes []Write
	// Statements are those that the target's database got for one operation, in order, and then those of a recover that
	// met a paused worker. The rounds of a loop past its third come last. If there are none, NoStatements says why.
	Statements   []Statement
	NoStatements string
	// Services are those of target.services, in the order written.
	Services []Service
	// Turns are those of the scripted model that the clean run asked for.
	Turns []Turn
	// ParamsOnlyInModel is set if the script gives the tools the operation's amount or text, and the agent is not seen to know them.
	ParamsOnlyInModel bool
	// LongLived is set for a service, a consumer or an MCP server, and Background if its reply does not wait for its writes.
	LongLived, Background bool
	// FromSetup is set if a process that setup left running makes the writes. No signal to a worker reaches that.
	FromSetup bool
	// Pays is set if the harness pays, as the customer, what the target shows it. PaidFirst is set if target.prepare shows that.
	Pays, PaidFirst bool
	// SendsParams is set if the operation's amount or text reaches a destination or, without one, the target.
	SendsParams bool
	// ParamsOnlyInPrepare is set if they reach the target through target.prepare, so that a delivery cannot change them.
	ParamsOnlyInPrepare bool
	// Revises is set if the config has on_change: revise.
	Revises bool
	// These are set if the config has target.status, target.webhook, tenants: true, postgres: true and redis: true.
	HasStatus, HasWebhook, HasTenants, HasPostgres, HasRedis bool
	// HasStore is set if the harness holds any store of the target's.
	HasStore bool
	// CommitsOnDelivery is set if a delivery, or its work in the background, commits there. Only then is ReadOnlyStore felt.
	CommitsOnDelivery bool
	// Events counts the clean run's webhook events. Envelopes is set if Rewrapped gives one of them a new id.
	Events    int
	Envelopes bool
	// HandlerLooksUp is set if a webhook's handler makes a look-up before it answers. StatusLooksUp is set if the
	// status does so for an operation that the payer has yet to pay.
	HandlerLooksUp, StatusLooksUp bool

	// Hang is timeouts.hang, and RetryHorizon is target.retry_horizon or 0.
	Hang, RetryHorizon time.Duration
	// Delay is how long a fault may last that has to be waited out in real time.
	Delay time.Duration
	// RealTimers is set if the timers inside the target's processes cannot be fired, and the config states no timeouts.watch.
	RealTimers bool
	// WithinRetention is a long time in which no key expires.
	WithinRetention time.Duration
	// RedisAges is set if Advance is taken off the TTLs in the target's Redis.
	RedisAges bool
	// PastLease is how far to Advance for a paused worker's lease to run out. If that cannot be done, NoLease says why.
	PastLease time.Duration
	NoLease   string

	// DeliversByHTTP is set if target.deliver is an http action. If deliveries cannot Race, NoRace says why.
	DeliversByHTTP bool
	NoRace         string
}

// Write is one write of the clean run, and what its destination is like.
type Write struct {
	// N is the number that OnWrite takes.
	N                        int
	Destination, Route, Kind string
	// Required is set if an operation must have an effect of this kind.
	Required bool
	// Spared is set on most of many alike writes. The built-in scenarios aim at such a write only when its variant is named.
	Spared bool
	// Free is set if it costs nothing and may repeat, as opening a Checkout Session does.
	Free bool
	// Reused is set if it came on a connection that had been used, and AfterWebhook if it came only after a webhook.
	Reused, AfterWebhook bool
	// These are set if the destination has idempotency keys, look-ups that may lag, lists in pages, and webhooks.
	Keyed, Lags, Paged, SendsWebhooks bool
	// StoreUnusedAfter is set if the work that makes it is seen to leave the target's stores alone from then on.
	StoreUnusedAfter bool
	// InBackground is set if the target may reply to the delivery before it has made this write.
	InBackground bool
	// Announced is set if a webhook of the clean run told of it.
	Announced bool
	// KeyLife is how long a key lives, and PastKeyLife a little longer. Both are 0 if no key expires.
	KeyLife, PastKeyLife time.Duration
	// Real is set if it goes to a real service, which cannot be made to decline or be held with its key. Keyed is then unset.
	Real bool
	// DeclinesLater is set if it can be accepted, and then fail with an event that says so.
	DeclinesLater bool
	// Entries counts those of a batch that can fail in part. It is 0 for any other write.
	Entries int
	// Recipients counts those of a mail that goes by SMTP. It is 0 for any other write.
	Recipients int
}

// Statement is one statement that a fault or a hold can be aimed at.
type Statement struct {
	// N is the number that OnStatement takes.
	N int
	// Name is a short form: "UPDATE job".
	Name string
	// Commits is set if it makes changes final, and Pipelined if it cannot be given a SerializationFailure, like any of Redis's.
	Commits, Pipelined bool
	// Deadlocks is set on a write that can meet a SerializationFailure even if it is not the commit.
	Deadlocks bool
	// Polled is set on a poll that found work. That shows only once it has run, so it takes only AfterStatement, Close and Reset.
	Polled bool
	// Races is unset where a hold before it, or after it if it is Polled, could not differ from another trial.
	Races bool
	// These are set if a webhook's handler made it, or the recover action.
	InWebhook, InRecover bool
	// After is the last write that was made before it, or 0.
	After int
	// Stalled, if not 0, says that it only comes while a worker is paused after that write's commit, for PastLease.
	Stalled int
	// Follows is set on a commit if dying before it could not differ from dying after the commit before it.
	Follows bool
	// Spared is set on most of many alike statements. The built-in scenarios aim at such a one only when its variant is named.
	Spared bool
}

// Turn is one turn of the scripted model.
type Turn struct {
	// N is the number that OnTurn takes.
	N int
	// Tools has the tool of each call. It is empty if the model says a text.
	Tools []string
	// Answered is set if the model was asked again with the results of its calls.
	Answered bool
	// Reorders is set if its calls, or their arguments, can be put in another order.
	Reorders bool
	// Writes is set if a write came after it, and before the next turn.
	Writes bool
	// Spared is set on most of many turns that call the same tools. The built-in scenarios aim at such a turn only when its variant is named.
	Spared bool
}

// Facts returns what is known of the target before any fault.
func (t *Trial) Facts() Facts {
	run := t.engine().Run()
	clean, target := run.Known, &run.Config.Target
	f := Facts{
		LongLived: target.LongLived(), Background: clean.Background, FromSetup: clean.FromSetup, SendsParams: clean.SendsParams,
		HasStatus: target.Status != nil, HasWebhook: target.Webhook.Path != "", HasTenants: target.Tenants, HasPostgres: target.Switches["postgres"],
		HasRedis: target.Switches["redis"], HasStore: len(target.Stores()) > 0, Revises: target.Revises(), Events: clean.Events, Envelopes: clean.Envelopes,
		Hang: time.Duration(run.Config.Timeouts.Hang), RetryHorizon: time.Duration(target.RetryHorizon), WithinRetention: run.WithinRetention(),
	}
	f.Delay, f.RealTimers = run.Config.Timeouts.Delay(), clean.RealTimers != "" && !run.Config.Timeouts.StatesWatch()
	f.DeliversByHTTP, f.NoRace = target.Deliver.Method != "", run.NoRace()
	f.ParamsOnlyInPrepare, f.RedisAges = target.ParamsOnlyInPrepare(), target.StoreAges()
	f.Pays, f.PaidFirst = clean.Pays, clean.PaidFirst
	f.HandlerLooksUp, f.StatusLooksUp = clean.HandlerLooksUp, clean.StatusLooksUp
	f.CommitsOnDelivery = clean.CommitsOnDelivery()
	f.PastLease, f.NoLease = run.Stall()
	spared, stated := clean.Spared(), content.Memo[*fake.Contract, history.Contract]{}
	for i := range clean.Writes {
		w := writeOf(run, i, stated)
		w.Spared, w.InBackground = spared[w.N], clean.Background && !slices.Contains(clean.Awaited, w.N)
		w.StoreUnusedAfter = run.NoStatements() == "" && !clean.UsesStoreAfter(w.N)
		f.Writes = append(f.Writes, w)
	}
	for _, service := range target.Services {
		use := run.ServiceUse(service.Name)
		f.Services = append(f.Services, Service{Name: service.Name, Gated: service.Gated(), Used: use.InOperation, UsedAfterWrite: use.AfterWrite})
	}
	for _, turn := range clean.Turns {
		turn.Tools = slices.Clone(turn.Tools)
		f.Turns = append(f.Turns, Turn(turn))
	}
	if m := run.Config.Model; m != nil {
		f.ParamsOnlyInModel = m.NamesParams() && !clean.ModelKnowsParams && !target.Deliver.Names("DRILL_AMOUNT", "DRILL_TEXT")
	}
	for i, p := range clean.Store.Points {
		f.Statements = append(f.Statements, Statement{
			N: i + 1, Name: p.Name, Commits: p.Commits, Pipelined: !p.Serializes, Races: p.Races, After: p.After, Stalled: p.Stalled,
			Deadlocks: p.Deadlocks, Polled: p.Polled, InWebhook: p.During == history.InWebhook, InRecover: p.During == history.InRecover, Spared: p.Spared,
			Follows: p.Follows && clean.Store.TriesEveryCommit() && len(target.Services) == 0, // what goes to a service is not seen
		})
	}
	if len(f.Statements) == 0 {
		f.NoStatements = cmp.Or(run.NoStatements(), "The operation made no statement in the clean run. Point the target at DRILL_DATABASE_URL or DRILL_REDIS_URL.")
	}
	return f
}

// writeOf describes a write. Stated remembers what each contract states, which takes long to list.
func writeOf(run *trial.Run, index int, stated content.Memo[*fake.Contract, history.Contract]) Write {
	clean, contracts := run.Known.Writes[index], run.Config.Contracts
	w := Write{
		N: index + 1, Destination: clean.Destination, Route: clean.Route, Kind: clean.Kind, Reused: clean.Reused, AfterWebhook: clean.AfterWebhook,
		Required:   slices.ContainsFunc(run.Known.Expect, func(e history.Expectation) bool { return e.Kind == clean.Kind && e.Min > 0 }),
		Recipients: clean.Recipients, Entries: clean.Entries, Real: run.Contract(clean).Real,
	}
	if w.Recipients > 0 || w.Real {
		return w
	}
	contract := contracts[slices.IndexFunc(contracts, func(c *fake.Contract) bool { return c.Name() == clean.Destination })]
	facts := stated.Of(contract, contract.Facts)
	w.Keyed, w.KeyLife = facts.Key != "", facts.KeyLife()
	w.Lags, w.Paged, w.SendsWebhooks = contract.Lag() > 0, contract.Paged(), contract.SendsWebhooks()
	w.Announced = slices.Contains(run.Known.Announced, clean.Route)
	w.DeclinesLater = contract.DeclinesLater(clean.Route)
	w.Free = clean.Free && !slices.ContainsFunc(run.Known.Expect, func(e history.Expectation) bool { return e.Kind == clean.Kind && e.Max >= 0 })
	if clean.Free && !w.Announced {
		w.SendsWebhooks = false
	}
	if w.KeyLife > 0 {
		w.PastKeyLife = trial.Past(w.KeyLife)
	}
	return w
}
