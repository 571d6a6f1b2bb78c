package fake

import (
	"cmp"
	"net/http"

	"github.com/retrydrill/retrydrill/internal/contract"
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
		answer.status = cmp.Or(c.terms.Replay.Status, answer.status)
	}
	x.answer(outcome, answer, result.request)
	if c.terms.Replay.Header != "" {
		x.response.Header[http.CanonicalHeaderKey(c.terms.Replay.Header)] = cmp.Or(c.terms.Replay.Value, "true")
	}
}

func (x *Exchange) answerMismatch() {
	refused := refusef(mismatch, 0, "The idempotency key %q was first used with other parameters.", x.request.key)
	x.answer(history.Mismatched, x.wordBy(x.destination.contract.terms.Mismatch, refused), x.request.id)
}

func (x *Exchange) answerConflict() {
	refused := refusef(inFlight, 0, "Another request with the idempotency key %q is still in progress. Try again later.", x.request.key)
	x.answer(history.Conflicted, x.wordBy(x.destination.contract.terms.InFlight, refused), x.request.id)
}

func (x *Exchange) word(refused *refusal) reply {
	answer := x.destination.contract.dialect.refuse(x.request, *refused)
	answer.refused = refused.reason
	return answer
}

// wordBy gives a refusal the contract's status and, if it has one, its body.
func (x *Exchange) wordBy(rule contract.Answer, refused *refusal) reply {
	refused.status = rule.Status
	answer := x.word(refused)
	if rule.Respond != nil {
		answer.contentType, answer.body = "application/json", fields.JSON(rule.Respond.Fill(x.request.parameters()))
	}
	return answer
}

func (x *Exchange) refuse(outcome history.Outcome, refused *refusal) {
	x.answer(outcome, x.word(refused), x.request.id)
}

func (x *Exchange) answer(outcome history.Outcome, answer reply, first string) {
	d, speaks := x.destination, x.destination.contract.dialect
	header := map[string]string{"Date": d.store.Now().UTC().Format(http.TimeFormat)}
	if answer.status == http.StatusNoContent {
		answer.body = ""
	} else {
		header["Content-Type"] = answer.contentType
	}
	if answer.headerName != "" {
		header[answer.headerName] = answer.headerValue
	}
	if speaks.stamp != nil {
		speaks.stamp(x.request, first, header)
	}
	x.outcome, x.response = outcome, history.Response{Status: answer.status, Header: header, Body: answer.body}
	if encode := d.contract.translator.Encode; encode != nil {
		encode(x.call.Route, string(answer.refused), &x.response)
	}
}
