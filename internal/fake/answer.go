package fake

import (
	"cmp"
	"maps"
	"net/http"

	"github.com/retrydrill/retrydrill/internal/fake/provider"
	"github.com/retrydrill/retrydrill/internal/fields"
	"github.com/retrydrill/retrydrill/internal/history"
)

// answerRepeat answers a request whose key has a result.
func (x *Exchange) answerRepeat(record *keyRecord) {
	c, result := x.destination.contract, record.result
	outcome, answer := history.Replayed, result.reply
	if record.fingerprint != x.fingerprint {
		if !c.terms.Mismatch.Replays {
			x.answerMismatch()
			return
		}
		outcome = history.Mismatched
	}
	if result.current != nil {
		if c.terms.Replay.Current {
			answer = result.current(x.request)
		}
		answer.Status = cmp.Or(c.terms.Replay.Status, answer.Status)
		if body := c.terms.Replay.Respond; body != nil {
			values := x.request.Parameters()
			if result.object != nil {
				maps.Copy(values, result.object.Fields)
			}
			answer.ContentType, answer.Body = "application/json", fields.JSON(body.Fill(values))
		}
	}
	x.object, x.refusedEntry = result.object, result.refusedEntry
	x.replaysRefusal = answer.Refused != "" && answer.Refused != provider.ServerError
	x.answer(outcome, answer, result.request)
	if c.terms.Replay.Header != "" {
		x.response.Header[http.CanonicalHeaderKey(c.terms.Replay.Header)] = cmp.Or(c.terms.Replay.Value, "true")
	}
}

func (x *Exchange) answerMismatch() {
	refused := provider.Refusef(provider.Mismatch, 0, "The idempotency key %q was first used with other parameters.", x.request.Key)
	x.answer(history.Mismatched, x.refusalBy(x.destination.contract.terms.Mismatch, refused), x.request.ID)
}

func (x *Exchange) answerConflict() {
	refused := provider.Refusef(provider.InFlight, 0, "Another request with the idempotency key %q is still in progress. Try again later.", x.request.Key)
	x.answer(history.Conflicted, x.refusalBy(x.destination.contract.terms.InFlight, refused), x.request.ID)
}

func (x *Exchange) answer(outcome history.Outcome, answer provider.Reply, first string) {
	d, dialect := x.destination, x.destination.contract.dialect
	header := map[string]string{"Date": d.store.Now().UTC().Format(http.TimeFormat)}
	if answer.Status == http.StatusNoContent {
		answer.Body = ""
	} else {
		header["Content-Type"] = answer.ContentType
	}
	maps.Copy(header, answer.Header)
	if answer.HeaderName != "" {
		header[answer.HeaderName] = answer.HeaderValue
	}
	if dialect.AddHeaders != nil {
		dialect.AddHeaders(x.request, first, header)
	}
	x.inDoubt = answer.Refused == provider.ServerError
	x.outcome, x.response = outcome, history.Response{Status: answer.Status, Header: header, Body: answer.Body}
	if encode := d.contract.translator.Encode; encode != nil {
		encode(x.call.Route, string(answer.Refused), &x.response)
	}
}
