package ledger

import (
	"net/http"

	"github.com/retrydrill/retrydrill/detection/integrations/defect"
	"github.com/retrydrill/retrydrill/detection/integrations/provider"
)

// interpret reads the answer to an attempt. before is the write's progress without that attempt.
func (t *task) interpret(w provider.Write, a provider.Answer, before progress) State {
	if state, deviates := t.misinterpret(w, a); deviates {
		return state
	}
	switch {
	case a.Receipt != "":
		return t.confirm(a.Receipt)
	case a.Refused() && w.KeepsDeclines:
		// Nothing can commit under this key any more, so the caller's next try gets a new one.
		t.update(func(r *record) { r.Steps[t.n], r.Declined = progress{}, true })
		return Failed
	case a.Refused() && !before.InDoubt:
		t.doubt(false)
		return Failed
	case a.Refused():
		return Unknown
	case a.Status == http.StatusTooManyRequests && w.KeyLife == 0 && !defect.Is("throttle-read-as-doubt"):
		t.doubt(before.InDoubt)
		return again
	}
	t.doubt(true)
	// A 500 may be stored under the key, and then no repeat tells more.
	if a.Status == http.StatusInternalServerError && t.lookUp(w) == Confirmed {
		return Confirmed
	}
	return again
}

func (t *task) misinterpret(w provider.Write, a provider.Answer) (state State, deviates bool) {
	switch {
	case a.Status == 0 && defect.Is("silence-read-as-failure"),
		a.Status/100 == 2 && a.Receipt == "" && defect.Is("body-read-once"),
		a.Status == http.StatusConflict && defect.Is("conflict-read-as-failure"),
		a.Status == http.StatusServiceUnavailable && defect.Is("last-503-decides"):
		return Failed, true
	case a.Status == 0 && defect.Is("silence-read-as-success"),
		a.Unsent && defect.Is("connect-error-swallowed"),
		a.Status != 0 && defect.Is("status-unchecked"):
		return t.confirm(a.Receipt), true
	case a.Status == http.StatusInternalServerError && defect.Is("new-key-after-500"),
		a.Status == http.StatusTooManyRequests && defect.Is("new-key-after-429"):
		t.forget()
		return again, true
	case a.Status == http.StatusInternalServerError && defect.Is("failed-lookup-read-as-empty"):
		if state = t.lookUp(w); state == again {
			t.forget()
		}
		return state, true
	}
	return again, false
}
