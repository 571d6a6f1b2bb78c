package history

import (
	"fmt"
	"sync"
	"sync/atomic"
	"time"
)

// Recorder keeps the History of a running trial. It is safe for concurrent use.
// The functions that it is given run under its lock, and must not call it.
type Recorder struct {
	began   time.Time
	jumped  func() time.Duration
	changed chan struct{}
	failed  atomic.Bool

	mu         sync.Mutex
	history    History
	seq        int
	progressed time.Time
	skipped    time.Duration
	// skipping has the size of the history, and the time skipped, when the latest mark of a skip was made.
	skipping struct {
		marks, requests int
		from            time.Duration
	}
}

// NewRecorder starts a history. Jumped says how far the clocks have been moved.
func NewRecorder(setting Setting, jumped func() time.Duration) *Recorder {
	now := time.Now()
	return &Recorder{began: now, progressed: now, jumped: jumped, changed: make(chan struct{}, 1), history: History{Setting: setting}}
}

// Write changes the history at a new moment.
func (r *Recorder) Write(change func(h *History, now Moment)) {
	defer r.Notify()
	r.mu.Lock()
	defer r.mu.Unlock()
	change(&r.history, r.next())
}

// Now returns a new moment, for an event that may be written later.
func (r *Recorder) Now() Moment {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.next()
}

func (r *Recorder) next() Moment {
	r.seq++
	return Moment{Seq: r.seq, Ms: float64(time.Since(r.began).Microseconds()) / 1000, Jumped: r.jumped().Seconds(), Skipped: r.skipped.Seconds()}
}

// Skip notes that the target's clocks are being moved to fire its timers. Skips that follow each other share a mark.
func (r *Recorder) Skip(by time.Duration) {
	r.mu.Lock()
	defer r.mu.Unlock()
	h, s := &r.history, &r.skipping
	if r.skipped == 0 || s.marks != len(h.Marks) || s.requests != len(h.Requests) {
		h.Marks = append(h.Marks, Mark{Kind: Skipped, At: r.next()})
		s.marks, s.requests, s.from = len(h.Marks), len(h.Requests), r.skipped
	}
	r.skipped += by
	h.Marks[s.marks-1].Text = fmt.Sprintf("the target's timers run for %s", r.skipped-s.from)
}

// Ask answers a question about the history so far.
func Ask[T any](r *Recorder, question func(*History) T) T {
	r.mu.Lock()
	defer r.mu.Unlock()
	return question(&r.history)
}

// Final returns the history itself, once nothing else uses the Recorder.
func (r *Recorder) Final() *History { return &r.history }

// Add makes a mark, and returns its moment.
func (r *Recorder) Add(m Mark) Moment {
	r.Write(func(h *History, now Moment) {
		m.At = now
		h.Marks = append(h.Marks, m)
	})
	return m.At
}

// Mark makes a mark about a worker, or about none.
func (r *Recorder) Mark(kind MarkKind, worker, format string, args ...any) {
	r.Add(Mark{Kind: kind, Worker: worker, Text: fmt.Sprintf(format, args...)})
}

// Fail marks why the trial cannot go on. Only the first reason is kept.
func (r *Recorder) Fail(err error) {
	if !r.failed.Swap(true) {
		r.Mark(Error, "", "%v", err)
	}
}

// Failed reports whether Fail has been called.
func (r *Recorder) Failed() bool { return r.failed.Load() }

// Progress notes that the trial has moved on: by a step, a write, a reply or a webhook.
// Look-ups and the harness's own questions are no progress, as they can go on for ever.
func (r *Recorder) Progress() {
	defer r.Notify()
	r.mu.Lock()
	defer r.mu.Unlock()
	r.progressed = time.Now()
}

// Progressed returns when Progress was last called.
func (r *Recorder) Progressed() time.Time {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.progressed
}

// Changed delivers a value to its one reader after anything has happened.
func (r *Recorder) Changed() <-chan struct{} { return r.changed }

// Notify wakes the reader of Changed for something that is not in the history.
func (r *Recorder) Notify() {
	select {
	case r.changed <- struct{}{}:
	default:
	}
}
