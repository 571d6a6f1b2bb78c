package rest

import (
	"strings"
	"testing"
	"time"

	"github.com/retrydrill/retrydrill/internal/process"
)

const ms, second = time.Millisecond, time.Second

var limits = Limits{Action: 30 * second, Settle: 20 * second, Watch: second, Hang: 6 * second, Lead: 200 * ms, Reply: second, Writes: 1}

func asleep(d time.Duration) Span  { return Span{Lived: d, Asleep: d, Wall: d} }
func running(d time.Duration) Span { return Span{Lived: d, Wall: d} }
func starved(d time.Duration) Span { return Span{Wall: d} }

// one is a single action that has done nothing for this long.
func one(s Span) Actions { return Actions{Free: 1, Waiting: s, Quiet: s} }
func still(s Span) Work  { return Work{Waiting: s, Quiet: s} }

func TestDecisions(t *testing.T) {
	background := limits
	background.Background = true
	writing := Actions{Free: 1, Waiting: asleep(40 * second), Quiet: asleep(second)}
	for story, c := range map[string]struct {
		got    Decision
		move   Move
		reason string
	}{
		"nothing is under way":                {limits.Unhindered(Actions{}, false), GoOn, ""},
		"an action runs":                      {limits.Unhindered(one(asleep(9*second)), false), Wait, ""},
		"a blocked action is prodded":         {limits.Unhindered(one(asleep(11*second)), false), Prod, "not ended"},
		"it is prodded once":                  {limits.Unhindered(one(asleep(11*second)), true), Wait, ""},
		"an action hangs":                     {limits.Unhindered(one(asleep(31*second)), true), GiveUp, "hangs"},
		"a starved action does not hang":      {limits.Unhindered(one(starved(60*second)), false), Wait, ""},
		"starvation has a bound":              {limits.Unhindered(one(starved(301*second)), true), GiveUp, "CPU"},
		"a writing action does not hang":      {limits.Unhindered(writing, true), Wait, ""},
		"endless writing is named":            {limits.Unhindered(Actions{Free: 1, Waiting: asleep(301 * second)}, true), GiveUp, "keeps making writes"},
		"a delayed answer is not its fault":   {limits.Unhindered(Actions{Free: 1, Open: 1, Delayed: 1, Quiet: asleep(40 * second)}, true), Wait, ""},
		"a reading may take its time":         {limits.Reading(false, asleep(5*second)), Wait, ""},
		"a reading hangs":                     {limits.Reading(false, asleep(31*second)), GiveUp, "timeouts.action"},
		"a reading delays no story":           {limits.Reading(true, asleep(2*second)), GoOn, ""},
		"an abandoned request may go on":      {limits.HungUp(asleep(second)), Wait, ""},
		"an abandoned request is over":        {limits.HungUp(asleep(2 * second)), GoOn, ""},
		"a key may be in flight":              {limits.InFlight(asleep(2 * second)), Wait, ""},
		"a key stays in flight":               {limits.InFlight(asleep(4 * second)), GoOn, "turned every repeat away"},
		"the rival has ended":                 {limits.Hindered(Rivals{}), GoOn, ""},
		"the rival is getting started":        {limits.Hindered(Rivals{Actions: one(asleep(400 * ms))}), Wait, ""},
		"the rival waits":                     {limits.Hindered(Rivals{Actions: one(asleep(600 * ms))}), GoOn, "seen to wait"},
		"its database is still at work":       {limits.Hindered(Rivals{Actions: one(asleep(600 * ms)), Statements: 1}), Wait, ""},
		"the rival waits for a lock":          {limits.Hindered(Rivals{Blocked: true}), GoOn, "waits for a lock"},
		"its jobs may yet run":                {limits.Hindered(Rivals{Blocked: true, Unseen: true}), Wait, ""},
		"an idle worker is still watched":     {limits.Idling(second, asleep(second)), Wait, ""},
		"an idle worker has been watched":     {limits.Idling(second, asleep(2*second)), GoOn, ""},
		"a running rival does not wait":       {limits.Hindered(Rivals{Actions: one(running(5 * second))}), Wait, ""},
		"a spinning rival has had its turn":   {limits.Hindered(Rivals{Actions: one(running(11 * second))}), GoOn, "have had"},
		"a starved rival does not wait":       {limits.Hindered(Rivals{Actions: one(starved(60 * second))}), Wait, ""},
		"a rival that never ran is no race":   {limits.Hindered(Rivals{Actions: one(starved(110 * second))}), GiveUp, "CPU"},
		"the rival keeps asking":              {limits.Hindered(Rivals{Actions: one(Span{}), Answered: 3}), GoOn, "3 other attempts"},
		"a queued rival is watched":           {limits.Hindered(Rivals{Actions: Actions{Quiet: asleep(600 * ms)}, Unseen: true}), Wait, ""},
		"a kill does not outrun a slow reply": {limits.Hindered(Rivals{Actions: one(asleep(second)), Replying: true}), Wait, ""},
		"a long hold without a rival":         {limits.LongHold(false, Span{}), GoOn, ""},
		"a long hold lasts":                   {limits.LongHold(true, asleep(6*second)), Wait, ""},
		"a long hold ends":                    {limits.LongHold(true, asleep(7*second)), GoOn, "timeouts.hang"},
		"a worker winds down":                 {Termination(true, asleep(29*second)), Wait, ""},
		"a worker ignores SIGTERM":            {Termination(true, asleep(31*second)), Prod, "SIGKILL"},
		"a connection is about to close":      {HangUp(true, asleep(second)), Wait, ""},
		"a connection outlives the kill":      {HangUp(true, asleep(4*second)), GoOn, ""},
		"a slow reply may come":               {limits.ReplyToHeldWrite(false, asleep(1500*ms)), Wait, ""},
		"the reply waits for the write":       {limits.ReplyToHeldWrite(false, asleep(1700*ms)), GoOn, ""},
		"a write may come beside a held one":  {limits.WritesBesideHeld(false, asleep(200*ms)), Wait, ""},
		"every write has come":                {limits.WritesBesideHeld(true, asleep(0)), GoOn, ""},
		"the others wait for the held one":    {limits.WritesBesideHeld(false, asleep(10*second)), GoOn, ""},
		"accepted work pauses":                {limits.Accepted(still(asleep(3*second)), false, false), Wait, ""},
		"accepted work stands still":          {limits.Accepted(still(asleep(4*second)), false, false), GoOn, "stood still"},
		"it may need a webhook":               {limits.Accepted(still(asleep(2*second)), false, true), GoOn, "webhook"},
		"a fault is yet to fire":              {limits.Accepted(still(asleep(19*second)), true, false), Wait, ""},
		"it never does":                       {limits.Accepted(still(asleep(21*second)), true, false), GoOn, "timeouts.settle"},
		"a child may yet send":                {limits.Children(true, asleep(19*second)), Wait, ""},
		"a child outlives the trial":          {limits.Children(true, asleep(21*second)), GiveUp, "still alive"},
		"all is done":                         {limits.Settled(Ending{Idle: true}), GoOn, ""},
		"work goes on":                        {limits.Settled(Ending{Work: still(asleep(second)), Accepted: true, Alive: true}), Wait, ""},
		"work waits for a lease":              {limits.Settled(Ending{Work: still(asleep(4 * second)), Accepted: true, Alive: true}), Prod, "stands still"},
		"work waits for cron":                 {limits.Settled(Ending{Accepted: true, Recovers: true, Prods: 2}), Prod, ""},
		"nobody is left to do it":             {limits.Settled(Ending{Accepted: true, Prods: 2}), GoOn, "no process"},
		"a fault outlasts an SDK's retries":   {limits.Lasting(4, asleep(15*second)), Wait, ""},
		"a fault has hit often enough":        {limits.Lasting(10, asleep(6*second)), GoOn, "10 attempt(s) in 6s"},
		"load does not shorten a fault":       {limits.Lasting(10, starved(40*second)), Wait, ""},
		"a queue would retry for ever":        {background.Lasting(2, asleep(6*second)), GoOn, "2 attempt(s)"},
		"a connect timeout can run out":       {limits.Unreachable(asleep(6 * second)), Wait, ""},
		"the destination comes back":          {limits.Unreachable(asleep(7 * second)), GoOn, "timeouts.hang"},
	} {
		if c.got.Move != c.move || !strings.Contains(c.got.Reason, c.reason) || (c.reason == "") != (c.got.Reason == "") {
			t.Errorf("%s: got %+v, want move %d with %q", story, c.got, c.move, c.reason)
		}
	}
}

func TestTheMeterCountsOnlyWhatTheWorkersHad(t *testing.T) {
	for story, c := range map[string]struct {
		activity process.Activity
		gap, ran time.Duration
		want     Span
	}{
		"asleep":              {process.Asleep, 60 * ms, 0, Span{600 * ms, 600 * ms, 600 * ms}},
		"running":             {process.Busy, 60 * ms, 60 * ms, Span{600 * ms, 0, 600 * ms}},
		"running on 2 cores":  {process.Busy, 60 * ms, 120 * ms, Span{600 * ms, 0, 600 * ms}},
		"short of CPU":        {process.Busy, 60 * ms, 3 * ms, Span{30 * ms, 0, 600 * ms}},
		"in a container":      {process.Opaque, 60 * ms, 0, Span{600 * ms, 200 * ms, 600 * ms}},
		"the harness stalled": {process.Asleep, 2 * second, 0, Span{2500 * ms, 2500 * ms, 20 * second}},
	} {
		var m Meter
		start := time.Unix(1000, 0)
		for i := range 16 {
			m.Add(start.Add(time.Duration(i)*c.gap), process.Look{Activity: c.activity, CPU: time.Duration(i) * c.ran})
		}
		if got := m.Since(start.Add(5 * c.gap)); got != c.want {
			t.Errorf("%s: got %+v, want %+v", story, got, c.want)
		}
		if got := m.Since(start.Add(time.Hour)); got != (Span{}) {
			t.Errorf("%s: %+v has passed since a later time", story, got)
		}
	}
}
