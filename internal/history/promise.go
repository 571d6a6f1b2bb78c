package history

import "cmp"

// Promise is what a target sets out to do with each operation. The zero Promise was not stated, and means AtMostOnce.
type Promise string

// The promises.
const (
	AtMostOnce  Promise = "at-most-once"  // no duplicate; it may stay unknown
	AtLeastOnce Promise = "at-least-once" // it gets done; repeats of equal content are allowed
	Once        Promise = "once"          // it gets done, with no duplicate
)

// OrDefault returns the promise that trials are judged by.
func (p Promise) OrDefault() Promise { return cmp.Or(p, AtMostOnce) }

// MustFinish reports whether an operation that is left unfinished breaks the promise.
func (p Promise) MustFinish() bool { return p == AtLeastOnce || p == Once }

// OnChange says what a known id with other parameters means. The zero OnChange means Reject.
type OnChange string

// The meanings of a change.
const (
	Reject OnChange = "reject" // a mistake of the caller
	Revise OnChange = "revise" // a new revision, which must happen once too
)
