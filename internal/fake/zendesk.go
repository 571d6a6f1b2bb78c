package fake

import (
	"cmp"
	_ "embed"
	"net/http"
	"strconv"
	"time"

	"github.com/retrydrill/retrydrill/internal/fake/store"
	"github.com/retrydrill/retrydrill/internal/fields"
)

const largestZendeskPage = 100

//go:embed contracts/zendesk.yaml
var zendeskYAML string

var zendeskDialect = &dialect{
	name: "zendesk",
	yaml: zendeskYAML,
	routes: []providerRoute{
		{name: "POST /api/v2/tickets", kind: "ticket", check: checkNewTicket, write: createTicket},
		{name: "PUT /api/v2/tickets/{id}", kind: "ticket_update", check: checkTicket, write: updateTicket},
		{name: "DELETE /api/v2/tickets/{id}", kind: "ticket_deletion", write: deleteTicket},
		{name: "GET /api/v2/tickets/{id}", kind: "ticket", read: showTicket},
		{name: "GET /api/v2/tickets/{id}/comments", kind: "ticket_update", read: listComments, largestPage: largestZendeskPage},
		{name: "GET /api/v2/tickets", kind: "ticket", read: listTickets, lists: true, largestPage: largestZendeskPage},
		{name: "GET /api/v2/search", kind: "ticket", read: searchTickets, lists: true, lags: true, largestPage: largestZendeskPage},
	},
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
	existing: map[string]func(*store.Store, fields.Map) *refusal{
		"ticket": func(s *store.Store, f fields.Map) *refusal {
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

func newTicket(s *store.Store, id int64, sent fields.Map) *store.Object {
	now, description := s.Now().UTC().Format(time.RFC3339), cmp.Or(commentOf(sent), sent.Text("description"))
	ticket := s.Add("ticket", strconv.FormatInt(id, 10), fields.Map{
		"id": id, "created_at": now, "updated_at": now, "description": description, "status": "new", "requester_id": s.MintNumber(),
		"subject": nil, "external_id": nil, "priority": nil, "type": nil, "tags": []any{}, "custom_fields": []any{},
	})
	ticket.Hidden = fields.Map{"requester": sent.Text("requester.email")}
	setTicketFields(ticket, sent)
	addComment(s, ticket, description, sent)
	return ticket
}

func setTicketFields(ticket *store.Object, sent fields.Map) {
	for _, name := range []string{"subject", "external_id", "status", "priority", "type"} {
		if sent.Has(name) {
			ticket.Fields[name] = sent.Text(name)
		}
	}
	for _, name := range []string{"tags", "custom_fields", "requester_id", "assignee_id", "group_id", "organization_id", "brand_id", "due_at"} {
		if sent.Has(name) {
			ticket.Fields.Merge(fields.Map{name: sent[name]})
		}
	}
}

func addComment(s *store.Store, ticket *store.Object, body string, sent fields.Map) {
	id := s.MintNumber()
	s.Add("comment", strconv.FormatInt(id, 10), fields.Map{
		"id": id, "type": "Comment", "ticket_id": ticket.Fields["id"], "body": body, "plain_body": body,
		"public": sent.Text("comment.public") != "false", "created_at": s.Now().UTC().Format(time.RFC3339),
	})
}

func answerTicket(ticket *store.Object, status int) func(*request) reply {
	return func(*request) reply { return jsonReply(status, fields.Map{"ticket": ticket.Fields}) }
}

func createTicket(s *store.Store, r *request) (change, *refusal) {
	ticket := newTicket(s, s.MintNumber(), r.fields.Child("ticket"))
	ticket.Fields["url"] = r.origin + "/api/v2/tickets/" + ticket.ID + ".json"
	return created(ticket, answerTicket(ticket, http.StatusCreated)), nil
}

func findTicket(s *store.Store, r *request) (*store.Object, *refusal) {
	if ticket := s.Find("ticket", r.pathParams["id"]); ticket != nil {
		return ticket, nil
	}
	return nil, refusef(notFound, http.StatusNotFound,
		"There is no ticket %s. If it should exist before the trial, put it under `objects` in a contract like zendesk.", r.pathParams["id"])
}

// updateTicket is an effect each time it has a comment, although it is a PUT.
func updateTicket(s *store.Store, r *request) (change, *refusal) {
	ticket, refused := findTicket(s, r)
	if refused != nil {
		return change{}, refused
	}
	sent, before := r.fields.Child("ticket"), fields.JSON(ticket.Fields)
	setTicketFields(ticket, sent)
	if comment := commentOf(sent); comment != "" {
		addComment(s, ticket, comment, sent)
	} else if fields.JSON(ticket.Fields) == before {
		return change{answer: answerTicket(ticket, http.StatusOK)}, nil
	}
	ticket.Fields["updated_at"] = s.Now().UTC().Format(time.RFC3339)
	return updated(ticket, answerTicket(ticket, http.StatusOK)), nil
}

func deleteTicket(s *store.Store, r *request) (change, *refusal) {
	ticket, refused := findTicket(s, r)
	if refused != nil {
		return change{}, refused
	}
	s.Delete(ticket)
	return updated(ticket, answerTicket(ticket, http.StatusNoContent)), nil
}

func showTicket(s *store.Store, r *request) (reply, *refusal) {
	ticket, refused := findTicket(s, r)
	if refused != nil {
		return reply{}, refused
	}
	return answerTicket(ticket, http.StatusOK)(r), nil
}
