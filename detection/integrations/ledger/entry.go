package ledger

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"log"
	"os"
	"path/filepath"
	"syscall"

	"github.com/retrydrill/retrydrill/detection/integrations/defect"
	"github.com/retrydrill/retrydrill/detection/integrations/provider"
)

// Entry is the path of a file whose last whole line is an operation's record.
// A store that fails ends the process, as a crash would.
type Entry string

// EntryOf returns an order's entry in a table.
func EntryOf(table string, o provider.Order) Entry {
	identity := o.Reference()
	switch {
	case defect.Is("record-without-tenant"):
		identity = o.ID
	case defect.Is("record-from-content"):
		identity = fmt.Sprint(o.Tenant, o.Amount, o.Text)
	}
	return Entry(filepath.Join(os.Getenv("DRILL_STATE_DIR"), table+"-"+Digest(identity)+".json"))
}

// Entries returns all of a table's entries.
func Entries(table string) []Entry {
	paths, err := filepath.Glob(filepath.Join(os.Getenv("DRILL_STATE_DIR"), table+"-*.json"))
	Must(err)
	entries := make([]Entry, len(paths))
	for i, path := range paths {
		entries[i] = Entry(path)
	}
	return entries
}

// Admit stores the order if it is new, and reports whether it is the one that is stored.
func (e Entry) Admit(o provider.Order) bool {
	stored := e.update(func(r *record) {
		if r.State == Absent {
			r.State, r.Order = Unknown, o
		}
	}).Order
	return stored.Amount == o.Amount && stored.Text == o.Text || defect.Is("params-not-compared")
}

// Mark sets the state, unless the operation is confirmed.
func (e Entry) Mark(state State) Claim {
	return e.update(func(r *record) {
		if r.State != Confirmed {
			r.State = state
		}
	}).Claim
}

func (e Entry) read() record {
	text, err := os.ReadFile(string(e))
	if !errors.Is(err, fs.ErrNotExist) {
		Must(err)
	}
	r := record{Claim: Claim{State: Absent}}
	if lines := bytes.Split(text, []byte("\n")); len(lines) > 1 {
		Must(json.Unmarshal(lines[len(lines)-2], &r))
	}
	return r
}

// update is a transaction: other workers see all of the change or none.
func (e Entry) update(change func(*record)) record {
	file := Lock(string(e), syscall.LOCK_EX)
	defer file.Close()
	r := e.read()
	change(&r)
	Must(json.NewEncoder(file).Encode(r))
	return r
}

// Lock returns a file that holds a lock until it is closed or the process dies, or nil if the lock is taken.
func Lock(path string, how int) *os.File {
	file, err := os.OpenFile(path, os.O_CREATE|os.O_WRONLY|os.O_APPEND, 0o600)
	Must(err)
	if err = syscall.Flock(int(file.Fd()), how); errors.Is(err, syscall.EWOULDBLOCK) {
		file.Close()
		return nil
	}
	Must(err)
	return file
}

// Digest hides a text.
func Digest(text string) string { return fmt.Sprintf("%.16x", sha256.Sum256([]byte(text))) }

// Must ends the process on an error.
func Must(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
