// Command queue is an API that accepts payments and a consumer that makes them, with a folder for a queue: queue api|consumer|broker.
package main

import (
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/retrydrill/retrydrill/detection/integrations/defect"
	"github.com/retrydrill/retrydrill/detection/integrations/ledger"
	"github.com/retrydrill/retrydrill/detection/integrations/provider"
)

const (
	maxRuns    = 4
	retryDelay = 150 * time.Millisecond
)

var pay = ledger.Flow{Steps: []ledger.Step{provider.Payment}, Tries: 1} // the queue does the retrying

// broker has no address unless the config has that service.
var broker = publisher{address: os.Getenv("DRILL_SERVICE_BROKER")}

// job is a file named ENTRY#ID. It holds how often it has run, and its time says when it is due.
type job string

func main() {
	switch os.Args[1] {
	case "broker":
		serveBroker()
	case "consumer":
		for range time.Tick(25 * time.Millisecond) {
			consumeBatch(jobs(everyEntry()))
		}
	}
	mux := http.NewServeMux()
	mux.HandleFunc("GET /idle", func(w http.ResponseWriter, _ *http.Request) {
		if len(jobs(everyEntry())) > 0 || running() {
			w.WriteHeader(http.StatusServiceUnavailable)
		}
	})
	ledger.Serve(mux, accept, status)
}

func accept(e ledger.Entry, o provider.Order) ledger.Claim {
	if !e.Admit(o) {
		return ledger.Claim{State: ledger.Rejected}
	}
	claim := e.Mark(ledger.Pending)
	switch {
	case claim.State != ledger.Pending:
	case broker.address != "":
		broker.publish(e)
	default:
		enqueue(e)
	}
	return claim
}

func status(e ledger.Entry) ledger.Claim {
	queued := len(jobs(e)) > 0
	claim := e.Status()
	if queued && claim.State != ledger.Confirmed {
		claim.State = ledger.Pending
	}
	return claim
}

func inState(name string) string { return filepath.Join(os.Getenv("DRILL_STATE_DIR"), name) }

func everyEntry() ledger.Entry { return ledger.Entry(inState("*")) }

func jobs(of ledger.Entry) (found []job) {
	paths, err := filepath.Glob(string(of) + "#*")
	ledger.Must(err)
	for _, path := range paths {
		found = append(found, job(path))
	}
	return found
}

// running reports whether a consumer is at work.
func running() bool {
	lock := ledger.Lock(inState("running"), syscall.LOCK_EX|syscall.LOCK_NB)
	if lock != nil {
		lock.Close()
	}
	return lock == nil
}

func consumeBatch(batch []job) {
	for _, j := range batch {
		if defect.Is("offset-committed-past") {
			go j.consumeAndCommit(batch)
		} else {
			j.consume()
		}
	}
	if defect.Is("batch-retried-whole") && slices.ContainsFunc(batch, job.queued) {
		for _, j := range slices.DeleteFunc(batch, job.queued) {
			ledger.Must(os.WriteFile(string(j), nil, 0o600))
		}
	}
}

// consumeAndCommit acknowledges the other jobs of its batch too, as committing an offset does.
func (j job) consumeAndCommit(batch []job) {
	if j.consume() {
		for _, earlier := range batch {
			ledger.Must(os.RemoveAll(string(earlier)))
		}
	}
}

func (j job) queued() bool {
	_, err := os.Stat(string(j))
	return err == nil
}

// consume runs the job if it is due and no other consumer has it. A consumer that dies leaves it in the queue.
func (j job) consume() (finished bool) {
	entry, id, _ := strings.Cut(string(j), "#")
	lock := ledger.Lock(inState("job-"+id), syscall.LOCK_EX|syscall.LOCK_NB)
	if lock == nil {
		return false
	}
	defer lock.Close()
	if info, err := os.Stat(string(j)); err != nil || time.Now().Before(info.ModTime()) {
		return false
	}
	defer ledger.Lock(inState("running"), syscall.LOCK_SH).Close()
	text, err := os.ReadFile(string(j))
	ledger.Must(err)
	runs, _ := strconv.Atoi(string(text)) // a new job is empty
	if defect.Is("acknowledged-before-work") {
		ledger.Must(os.Remove(string(j)))
	}
	if pay.Drive(ledger.Entry(entry)).State != ledger.Unknown || runs+1 == maxRuns {
		ledger.Must(os.RemoveAll(string(j)))
		return true
	}
	ledger.Must(os.WriteFile(string(j), []byte(strconv.Itoa(runs+1)), 0o600))
	ledger.Must(os.Chtimes(string(j), time.Time{}, time.Now().Add(retryDelay<<runs)))
	return false
}
