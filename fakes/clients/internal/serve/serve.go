// Package serve puts fakes on loopback for the length of a test.
package serve

import (
	"io"
	"net/http"
	"net/http/httptest"
	"testing"
	"time"

	"github.com/retrydrill/retrydrill/fakes"
	"github.com/retrydrill/retrydrill/internal/fake"
	"github.com/retrydrill/retrydrill/internal/history"
)

// Fake serves a destination and returns it with its URL.
func Fake(t *testing.T, destination string) (*fakes.Fake, string) {
	t.Helper()
	f, err := fakes.New(destination)
	if err != nil {
		t.Fatal(err)
	}
	return f, start(t, f)
}

// Fault ends an exchange.
type Fault func(*fake.Exchange)

// Throttle answers as the provider does to a client that is too fast.
func Throttle(x *fake.Exchange) { x.Refuse(history.Throttled) }

// Outage answers 503.
func Outage(x *fake.Exchange) { x.Refuse(history.Unavailable) }

// Decline refuses for good.
func Decline(x *fake.Exchange) {
	if x.Begin(false) {
		x.Decline()
	}
}

// Fail commits and answers 500.
func Fail(x *fake.Exchange) {
	if x.Begin(false) {
		x.CommitAndFail()
	}
}

// RefuseEntry commits a batch without its last entry.
func RefuseEntry(x *fake.Exchange) {
	if x.Begin(false) {
		x.CommitAllBut(true)
	}
}

// Faulty serves a built-in destination whose first requests get the faults, one each, and returns its URL.
func Faulty(t *testing.T, name string, faults ...Fault) string {
	t.Helper()
	contract, err := fake.Builtin(name)
	if err != nil {
		t.Fatal(err)
	}
	destination := fake.New(contract, fake.Options{Now: time.Now, Elapsed: func() time.Duration { return 0 }})
	left := make(chan Fault, len(faults))
	for _, fault := range faults {
		left <- fault
	}
	close(left)
	return start(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		x := destination.Receive(r)
		if fault, ok := <-left; ok {
			fault(x)
		} else if x.Begin(false) {
			x.Commit()
		}
		for name, value := range x.Response().Header {
			w.Header().Set(name, value)
		}
		w.WriteHeader(x.Response().Status)
		_, _ = io.WriteString(w, x.Response().Body)
	}))
}

func start(t *testing.T, handler http.Handler) string {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.URL
}
