package fake

import (
	"cmp"
	"maps"
	"net/http"

	"github.com/retrydrill/retrydrill/internal/contract"
	"github.com/retrydrill/retrydrill/internal/fake/provider"
	"github.com/retrydrill/retrydrill/internal/fields"
	"github.com/retrydrill/retrydrill/internal/history"
)

func (x *Exchange) refuse(outcome history.Outcome, refused *provider.Refusal) {
	x.answer(outcome, x.refusal(refused), x.request.ID)
}

// refusal words a refusal as the contract's `errors` say, or else as its provider does.
func (x *Exchange) refusal(refused *provider.Refusal) provider.Reply {
	c, f := x.destination.contract, *refused
	// A body that is too large, or packed in an unknown way, keeps its own status.
	if f.Reason != provider.Invalid || f.Status == http.StatusBadRequest {
		f.Status = cmp.Or(c.terms.Errors.Statuses[string(f.Reason)], f.Status)
	}
	answer := c.dialect.Refuse(x.request, f)
	if body := c.terms.Errors.Respond; body != nil {
		values := fields.Map{"status": int64(f.Status), "message": f.Message, "code": string(f.Reason)}
		if code := c.terms.Errors.Codes[string(f.Reason)]; code != nil {
			values["code"] = code.Fill(nil)
		}
		answer = provider.JSONReply(f.Status, body.Fill(values))
	}
	answer.Refused = f.Reason
	return answer
}

// refusalBy gives a refusal the status and the headers of one of the contract's answers and, if that has one, its body.
func (x *Exchange) refusalBy(rule contract.Answer, refused *provider.Refusal) provider.Reply {
	refused.Status = rule.Status
	answer, params := x.refusal(refused), x.request.Parameters()
	header := rule.Headers.Fill(params)
	if rule.Respond != nil {
		own := provider.ReplyWith(rule.Status, rule.Respond.Fill(params), header)
		answer.ContentType, answer.Body = own.ContentType, own.Body
	}
	maps.Copy(header, answer.Header)
	answer.Header = header
	return answer
}

// serverError is the answer of a write that has been committed and then fails.
func (x *Exchange) serverError() provider.Reply {
	rule := x.destination.contract.terms.ServerError
	if own := x.route.own; own != nil && own.ServerError != nil {
		rule = *own.ServerError
	}
	return x.refusalBy(rule, provider.Refusef(provider.ServerError, 0, "An unexpected error occurred."))
}
