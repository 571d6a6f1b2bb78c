package result

import (
	"bytes"
	"compress/flate"
	"encoding/json"
	"slices"
	"strings"
	"sync"

	"github.com/retrydrill/retrydrill/internal/history"
)

// A compressor takes a megabyte to set up, far more than a trial has.
var compressors = sync.Pool{New: func() any {
	w, _ := flate.NewWriter(nil, flate.BestSpeed) // only a wrong level is an error
	return w
}}

// Folded returns the trial with its plan, history, logs and claims compressed out of sight, so that a run can keep
// thousands of failures whole. It must be Unfolded before those are read, and before it is written as JSON.
func (t Trial) Folded() Trial {
	if t.History == nil {
		return t
	}
	var packed bytes.Buffer
	w := compressors.Get().(*flate.Writer)
	defer compressors.Put(w)
	w.Reset(&packed)
	if json.NewEncoder(w).Encode(Trial{Plan: t.Plan, History: t.History, Logs: t.Logs, Operations: t.Operations}) != nil || w.Close() != nil {
		return t // writing the report meets the same error, and tells it
	}
	t.Plan, t.History, t.Logs, t.folded = nil, nil, nil, packed.String()
	t.Operations = slices.Clone(t.Operations)
	for i := range t.Operations {
		t.Operations[i].Saw, t.Operations[i].Stored = history.Claim{}, history.Claim{}
	}
	return t
}

// Unfolded undoes Folded, and returns any other trial as it is.
func (t Trial) Unfolded() Trial {
	if t.folded == "" {
		return t
	}
	var bulk Trial
	if err := json.NewDecoder(flate.NewReader(strings.NewReader(t.folded))).Decode(&bulk); err != nil {
		panic("a folded trial cannot be read back: " + err.Error())
	}
	t.Plan, t.History, t.Logs, t.Operations, t.folded = bulk.Plan, bulk.History, bulk.Logs, bulk.Operations, ""
	return t
}
