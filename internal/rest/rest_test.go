package rest

import (
	"strings"
	"testing"
	"time"

	"github.com/retrydrill/retrydrill/internal/process"
)

const ms, second = time.Millisecond, time.Second

var limits = Limits{
	Action: 30 * second, Settle: 20 * second, Watch: second, Hang: 120 * second, Delay: 6 * second, Timers: 120 * second,
	Lead: 200 * ms, Reply: second, Writes: 1,
}

func asleep(d time.Duration) Span  { return Span{Lived: d, Asleep: d, Wall: d} }
func running(d time.Duration) Span { return Span{Lived: d, Wall: d} }
func skipped(d time.Duration) Span { return Span{Lived: second, Wall: second, Skipped: d} }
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
		"a long hold without a rival":         {limits.LongHold(Holding{}), GoOn, ""},
		"a long hold skips time":              {limits.LongHold(Holding{Working: true, Since: skipped(100 * second)}), Prod, ""},
		"a long hold ends":                    {limits.LongHold(Holding{Working: true, Since: skipped(120 * second)}), GoOn, "timeouts.hang"},
		"its sender has given up":             {limits.LongHold(Holding{Working: true, Left: true, Since: skipped(10 * second)}), GoOn, "given up"},
		"a server's lock timeout is real":     {limits.LongHold(Holding{Working: true, InStore: true, Since: skipped(120 * second)}), Wait, ""},
		"a client's timeout is yet to come":   {limits.Hanging(skipped(80*second), false), Prod, ""},
		"a client has no timeout":             {limits.Hanging(skipped(120*second), false), GoOn, "not given up"},
		"its alarm is yet to ring":            {limits.Hanging(skipped(120*second), true), Wait, ""},
		"load does not end a hang":            {limits.Hanging(starved(200*second), false), Prod, ""},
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
		"skipping takes no patience":          {limits.Settled(Ending{Accepted: true, Alive: true, Skips: true, Prodded: true}), Prod, "stands still"},
		"work is stuck":                       {limits.Settled(Ending{Accepted: true, Alive: true, Skips: true, Prods: 2}), GiveUp, "have had their time"},
		"nobody is left to do it":             {limits.Settled(Ending{Accepted: true, Prods: 2}), GoOn, "no process"},
		"a fault outlasts an SDK's retries":   {limits.Lasting(4, 0, asleep(15*second)), Wait, ""},
		"a fault has hit often enough":        {limits.Lasting(10, 0, asleep(6*second)), GoOn, "10 attempt(s) in 6s"},
		"load does not shorten a fault":       {limits.Lasting(10, 0, starved(40*second)), Wait, ""},
		"a queue would retry for ever":        {background.Lasting(2, 0, asleep(6*second)), GoOn, "2 attempt(s)"},
		"nor does it make a storm of pauses":  {limits.Lasting(10, 9, starved(10*second)), GoOn, "10 attempt(s)"},
		"a connect timeout can run out":       {limits.Unreachable(skipped(60*second), true), Prod, ""},
		"connections are still refused":       {limits.Unreachable(asleep(6*second), false), Wait, ""},
		"the destination comes back":          {limits.Unreachable(asleep(7*second), false), GoOn, "after 7s"},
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
		"asleep":              {process.Asleep, 60 * ms, 0, Span{Lived: 600 * ms, Asleep: 600 * ms, Wall: 600 * ms}},
		"running":             {process.Busy, 60 * ms, 60 * ms, Span{Lived: 600 * ms, Asleep: 0, Wall: 600 * ms}},
		"running on 2 cores":  {process.Busy, 60 * ms, 120 * ms, Span{Lived: 600 * ms, Asleep: 0, Wall: 600 * ms}},
		"short of CPU":        {process.Busy, 60 * ms, 3 * ms, Span{Lived: 30 * ms, Asleep: 0, Wall: 600 * ms}},
		"in a container":      {process.Opaque, 60 * ms, 0, Span{Lived: 600 * ms, Asleep: 200 * ms, Wall: 600 * ms}},
		"the harness stalled": {process.Asleep, 2 * second, 0, Span{Lived: 2500 * ms, Asleep: 2500 * ms, Wall: 20 * second}},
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

func TestStepsGrowAndPassTheLimit(t *testing.T) {
	for _, limit := range []time.Duration{second, 1500 * ms, 2 * time.Minute, 24 * time.Hour} {
		var quiet time.Duration
		steps := 0
		for step := NextStep(0, limit); step > 0; step = NextStep(quiet, limit) {
			if step%Step != 0 || step > max(quiet, Step) {
				t.Errorf("after %s of %s, the step is %s", quiet, limit, step)
			}
			quiet, steps = quiet+step, steps+1
		}
		if quiet <= limit || quiet > limit+2*time.Minute || steps > 20 {
			t.Errorf("%d steps went to %s of %s", steps, quiet, limit)
		}
	}
}

func TestAStepEndsJustAfterATimer(t *testing.T) {
	for timer, want := range map[time.Duration][2]time.Duration{
		0: {8 * second, 0}, 9 * second: {8 * second, 0}, 2900 * ms: {3 * second, 0}, 2100 * ms: {2 * second, 100 * ms}, 100 * ms: {0, 100 * ms},
	} {
		if step, wait := StopAt(8*second, timer); step != want[0] || wait != want[1] {
			t.Errorf("for a timer in %s, the step is %s and the wait %s", timer, step, wait)
		}
	}
}
