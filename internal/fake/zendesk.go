package fake

import (
	"cmp"
	"net/http"
	"strconv"
	"time"

	"github.com/retrydrill/retrydrill/internal/fields"
)

const largestZendeskPage = 100

var zendeskDialect = &dialect{
	routes: compiled(
		route{name: "POST /api/v2/tickets", kind: "ticket", check: checkNewTicket, write: createTicket},
		route{name: "PUT /api/v2/tickets/{id}", kind: "ticket_update", check: checkTicket, write: updateTicket},
		route{name: "DELETE /api/v2/tickets/{id}", kind: "ticket_deletion", write: deleteTicket},
		route{name: "GET /api/v2/tickets/{id}", kind: "ticket", read: showTicket},
		route{name: "GET /api/v2/tickets/{id}/comments", kind: "ticket_update", read: listComments, largestPage: largestZendeskPage},
		route{name: "GET /api/v2/tickets", kind: "ticket", read: listTickets, lists: true, largestPage: largestZendeskPage},
		route{name: "GET /api/v2/search", kind: "ticket", read: searchTickets, lists: true, lags: true, largestPage: largestZendeskPage},
	),
	optionalSuffix: ".json",
	decode:         decodeJSONOrForm,
	refuse:         refuseZendesk,
	authorised:     hasCredential,
	stamp: func(r *request, _ string, header map[string]string) {
		header["X-Zendesk-Request-Id"] = r.id
		if r.key != "" {
			header["X-Idempotency-Lookup"] = "miss"
		}
	},
	existing: map[string]func(*store, fields.Map) *refusal{
		"ticket": func(s *store, f fields.Map) *refusal {
			if f.Number("id") < 1 {
				return invalidf("a ticket's id is a positive number")
			}
			newTicket(s, f.Number("id"), f)
			return nil
		},
	},
}

var zendeskErrors = map[reason]string{
	invalid: "BadRequest", unauthorised: "Couldn't authenticate you", unrouted: "InvalidEndpoint", notFound: "RecordNotFound",
	mismatch: "IdempotentRequestError", inFlight: "Conflict", declined: "RecordInvalid", throttled: "APIRateLimitExceeded",
	unavailable: "ServiceUnavailable", serverError: "InternalError",
}

func refuseZendesk(_ *request, f refusal) reply {
	return jsonReply(f.status, fields.Map{"error": cmp.Or(f.code, zendeskErrors[f.reason]), "description": f.message})
}

func checkTicket(r *request) *refusal {
	if r.fields.Child("ticket") == nil {
		return invalidf("The parameter ticket is required.").coded("ParameterMissing", "")
	}
	return nil
}

func checkNewTicket(r *request) *refusal {
	if ticket := r.fields.Child("ticket"); ticket != nil && commentOf(ticket)+ticket.Text("description") == "" {
		return refusef(invalid, http.StatusUnprocessableEntity, "Description: cannot be blank").coded("RecordInvalid", "")
	}
	return checkTicket(r)
}

func commentOf(ticket fields.Map) string {
	bare, _ := ticket["comment"].(string)
	return cmp.Or(bare, ticket.Text("comment.body"), ticket.Text("comment.html_body"), ticket.Text("comment.value"))
}

func newTicket(s *store, id int64, sent fields.Map) *object {
	now, description := s.Now().UTC().Format(time.RFC3339), cmp.Or(commentOf(sent), sent.Text("description"))
	ticket := s.add("ticket", strconv.FormatInt(id, 10), fields.Map{
		"id": id, "created_at": now, "updated_at": now, "description": description, "status": "new", "requester_id": s.mintNumber(),
		"subject": nil, "external_id": nil, "priority": nil, "type": nil, "tags": []any{}, "custom_fields": []any{},
	})
	ticket.hidden = fields.Map{"requester": sent.Text("requester.email")}
	setTicketFields(ticket, sent)
	addComment(s, ticket, description, sent)
	return ticket
}

func setTicketFields(ticket *object, sent fields.Map) {
	for _, name := range []string{"subject", "external_id", "status", "priority", "type"} {
		if sent.Has(name) {
			ticket.fields[name] = sent.Text(name)
		}
	}
	for _, name := range []string{"tags", "custom_fields", "requester_id", "assignee_id", "group_id", "organization_id", "brand_id", "due_at"} {
		if sent.Has(name) {
			ticket.fields.Merge(fields.Map{name: sent[name]})
		}
	}
}

func addComment(s *store, ticket *object, body string, sent fields.Map) {
	id := s.mintNumber()
	s.add("comment", strconv.FormatInt(id, 10), fields.Map{
		"id": id, "type": "Comment", "ticket_id": ticket.fields["id"], "body": body, "plain_body": body,
		"public": sent.Text("comment.public") != "false", "created_at": s.Now().UTC().Format(time.RFC3339),
	})
}

func answerTicket(ticket *object, status int) func(*request) reply {
	return func(*request) reply { return jsonReply(status, fields.Map{"ticket": ticket.fields}) }
}

func createTicket(s *store, r *request) (change, *refusal) {
	ticket := newTicket(s, s.mintNumber(), r.fields.Child("ticket"))
	ticket.fields["url"] = r.origin + "/api/v2/tickets/" + ticket.id + ".json"
	return created(ticket, answerTicket(ticket, http.StatusCreated)), nil
}

func findTicket(s *store, r *request) (*object, *refusal) {
	if ticket := s.find("ticket", r.pathParams["id"]); ticket != nil {
		return ticket, nil
	}
	return nil, refusef(notFound, http.StatusNotFound,
		"There is no ticket %s. If it should exist before the trial, put it under `objects` in a contract like zendesk.", r.pathParams["id"])
}

// updateTicket is an effect each time it has a comment, although it is a PUT.
func updateTicket(s *store, r *request) (change, *refusal) {
	ticket, refused := findTicket(s, r)
	if refused != nil {
		return change{}, refused
	}
	sent, before := r.fields.Child("ticket"), fields.JSON(ticket.fields)
	setTicketFields(ticket, sent)
	if comment := commentOf(sent); comment != "" {
		addComment(s, ticket, comment, sent)
	} else if fields.JSON(ticket.fields) == before {
		return change{answer: answerTicket(ticket, http.StatusOK)}, nil
	}
	ticket.fields["updated_at"] = s.Now().UTC().Format(time.RFC3339)
	return updated(ticket, answerTicket(ticket, http.StatusOK)), nil
}

func deleteTicket(s *store, r *request) (change, *refusal) {
	ticket, refused := findTicket(s, r)
	if refused != nil {
		return change{}, refused
	}
	s.delete(ticket)
	return updated(ticket, answerTicket(ticket, http.StatusNoContent)), nil
}

func showTicket(s *store, r *request) (reply, *refusal) {
	ticket, refused := findTicket(s, r)
	if refused != nil {
		return reply{}, refused
	}
	return answerTicket(ticket, http.StatusOK)(r), nil
}
