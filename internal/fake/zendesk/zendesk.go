// Package zendesk fakes Zendesk's tickets.
package zendesk

import (
	"cmp"
	_ "embed"
	"net/http"
	"slices"
	"strconv"
	"time"

	"github.com/retrydrill/retrydrill/internal/fake/provider"
	"github.com/retrydrill/retrydrill/internal/fake/store"
	"github.com/retrydrill/retrydrill/internal/fields"
)

const largestPage = 100

//go:embed zendesk.yaml
var contractYAML string

// Dialect has tickets, their comments and search.
var Dialect = &provider.Dialect{
	Name: "zendesk",
	YAML: contractYAML,
	Routes: []provider.Route{
		{Name: "POST /api/v2/tickets", Kind: "ticket", Check: checkNewTicket, Write: createTicket},
		{Name: "PUT /api/v2/tickets/{id}", Kind: "ticket_update", Check: checkTicket, Write: updateTicket},
		{Name: "DELETE /api/v2/tickets/{id}", Kind: "ticket_deletion", Write: deleteTicket},
		{Name: "GET /api/v2/tickets/{id}", Kind: "ticket", Read: showTicket},
		{Name: "GET /api/v2/tickets/{id}/comments", Kind: "ticket_update", Read: listComments, LargestPage: largestPage},
		{Name: "GET /api/v2/tickets", Kind: "ticket", Read: listTickets, Lists: true, LargestPage: largestPage},
		{Name: "GET /api/v2/search", Kind: "ticket", Read: searchTickets, Lists: true, Lags: true, LargestPage: largestPage},
	},
	OptionalSuffix: ".json",
	Decode:         provider.DecodeJSONOrForm,
	Refuse:         refuse,
	Authorised:     provider.HasCredential,
	AddHeaders: func(r *provider.Request, _ string, header map[string]string) {
		header["X-Zendesk-Request-Id"] = r.ID
		if r.Key != "" {
			header["X-Idempotency-Lookup"] = "miss"
		}
	},
	Existing: map[string]func(*store.Store, fields.Map) *provider.Refusal{
		"ticket": func(s *store.Store, f fields.Map) *provider.Refusal {
			if f.Number("id") < 1 {
				return provider.Invalidf("a ticket's id is a positive number")
			}
			newTicket(s, f.Number("id"), f)
			return nil
		},
	},
}

var errorCodes = map[provider.Reason]string{
	provider.Invalid: "BadRequest", provider.Unauthorised: "Couldn't authenticate you", provider.Unrouted: "InvalidEndpoint", provider.NotFound: "RecordNotFound",
	provider.Mismatch: "IdempotentRequestError", provider.InFlight: "Conflict", provider.Declined: "RecordInvalid", provider.Throttled: "APIRateLimitExceeded",
	provider.Unavailable: "ServiceUnavailable", provider.ServerError: "InternalError",
}

func refuse(_ *provider.Request, f provider.Refusal) provider.Reply {
	return provider.JSONReply(f.Status, fields.Map{"error": cmp.Or(f.Code, errorCodes[f.Reason]), "description": f.Message})
}

func checkTicket(r *provider.Request) *provider.Refusal {
	if r.Fields.Child("ticket") == nil {
		return provider.Invalidf("The parameter ticket is required.").Coded("ParameterMissing", "")
	}
	return nil
}

func checkNewTicket(r *provider.Request) *provider.Refusal {
	if ticket := r.Fields.Child("ticket"); ticket != nil && commentOf(ticket)+ticket.Text("description") == "" {
		return provider.Refusef(provider.Invalid, http.StatusUnprocessableEntity, "Description: cannot be blank").Coded("RecordInvalid", "")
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
		"id": id, "created_at": now, "updated_at": now, "description": description, "status": "new", "requester_id": s.NewNumber(),
		"subject": nil, "external_id": nil, "priority": nil, "type": nil, "tags": []any{}, "custom_fields": []any{},
	})
	ticket.Hidden = fields.Map{"requester": sent.Text("requester.email")}
	setTicketFields(ticket, sent)
	addComment(s, ticket, description, sent)
	return ticket
}

var textFields = []string{"subject", "external_id", "status", "priority", "type"}

func setTicketFields(ticket *store.Object, sent fields.Map) {
	for _, name := range textFields {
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

func addComment(s *store.Store, ticket *store.Object, body string, sent fields.Map) *store.Object {
	id := s.NewNumber()
	return s.Add("comment", strconv.FormatInt(id, 10), fields.Map{
		"id": id, "type": "Comment", "ticket_id": ticket.Fields["id"], "body": body, "plain_body": body,
		"public": sent.Text("comment.public") != "false", "created_at": s.Now().UTC().Format(time.RFC3339),
	})
}

func answerTicket(ticket *store.Object, status int) func(*provider.Request) provider.Reply {
	return func(*provider.Request) provider.Reply {
		return provider.JSONReply(status, fields.Map{"ticket": ticket.Fields})
	}
}

// answerWrite adds the audit of a write. Before is nil for a new ticket, and comments has those that the write added.
func answerWrite(s *store.Store, ticket *store.Object, before fields.Map, comments []*store.Object) func(*provider.Request) provider.Reply {
	status, events := http.StatusOK, store.FieldsOf(comments)
	if before == nil {
		status = http.StatusCreated
	}
	for _, name := range slices.Concat(textFields, []string{"tags"}) {
		if fields.JSON(ticket.Fields[name]) == fields.JSON(before[name]) {
			continue
		}
		event := fields.Map{"id": s.NewNumber(), "type": "Create", "field_name": name, "value": ticket.Fields[name]}
		if before != nil {
			event["type"], event["previous_value"] = "Change", before[name]
		}
		events = append(events, event)
	}
	audit := fields.Map{
		"id": s.NewNumber(), "ticket_id": ticket.Fields["id"], "author_id": ticket.Fields["requester_id"], "created_at": ticket.Fields["updated_at"],
		"events": events, "metadata": fields.Map{"system": fields.Map{}, "custom": fields.Map{}}, "via": fields.Map{"channel": "api"},
	}
	return func(*provider.Request) provider.Reply {
		return provider.JSONReply(status, fields.Map{"ticket": ticket.Fields, "audit": audit})
	}
}

func createTicket(s *store.Store, r *provider.Request) (provider.Change, *provider.Refusal) {
	ticket := newTicket(s, s.NewNumber(), r.Fields.Child("ticket"))
	ticket.Fields["url"] = r.Origin + "/api/v2/tickets/" + ticket.ID + ".json"
	return provider.Created(ticket, answerWrite(s, ticket, nil, commentsOf(s, ticket))), nil
}

func findTicket(s *store.Store, r *provider.Request) (*store.Object, *provider.Refusal) {
	if ticket := s.Find("ticket", r.PathParams["id"]); ticket != nil {
		return ticket, nil
	}
	return nil, provider.Refusef(provider.NotFound, http.StatusNotFound,
		"There is no ticket %s. If it should exist before the trial, put it under `objects` in a contract like zendesk.", r.PathParams["id"])
}

// updateTicket is an effect each time it has a comment, although it is a PUT.
func updateTicket(s *store.Store, r *provider.Request) (provider.Change, *provider.Refusal) {
	ticket, refused := findTicket(s, r)
	if refused != nil {
		return provider.Change{}, refused
	}
	sent, before := r.Fields.Child("ticket"), ticket.Fields.Clone()
	updated, _ := time.Parse(time.RFC3339, before.Text("updated_at")) // the fake wrote it
	if refused := checkStamp(sent, updated); refused != nil {
		return provider.Change{}, refused
	}
	setTicketFields(ticket, sent)
	var comments []*store.Object
	if comment := commentOf(sent); comment != "" {
		comments = append(comments, addComment(s, ticket, comment, sent))
	} else if fields.JSON(ticket.Fields) == fields.JSON(before) {
		return provider.Change{Answer: answerWrite(s, ticket, before, nil)}, nil
	}
	// Each update gets a later second, or a safe update's verdict would depend on how fast the trial runs.
	next := slices.MaxFunc([]time.Time{s.Now(), updated.Add(time.Second)}, time.Time.Compare)
	ticket.Fields["updated_at"] = next.UTC().Format(time.RFC3339)
	return provider.Updated(ticket, answerWrite(s, ticket, before, comments)), nil
}

// checkStamp refuses a safe update whose sender has not seen the ticket's last change.
func checkStamp(sent fields.Map, updated time.Time) *provider.Refusal {
	if !sent.Flag("safe_update") {
		return nil
	}
	switch stamp, err := time.Parse(time.RFC3339, sent.Text("updated_stamp")); {
	case err != nil:
		return provider.Invalidf("safe_update needs updated_stamp, the ticket's updated_at, such as 2030-01-02T03:04:05Z.")
	case stamp.Before(updated):
		return provider.Refusef(provider.Invalid, http.StatusConflict,
			"The ticket has changed since updated_stamp. Fetch it again, and see whether the update is still needed.").Coded("UpdateConflict", "")
	}
	return nil
}

func deleteTicket(s *store.Store, r *provider.Request) (provider.Change, *provider.Refusal) {
	ticket, refused := findTicket(s, r)
	if refused != nil {
		return provider.Change{}, refused
	}
	s.Delete(ticket)
	return provider.Updated(ticket, answerTicket(ticket, http.StatusNoContent)), nil
}

func showTicket(s *store.Store, r *provider.Request) (provider.Reply, *provider.Refusal) {
	ticket, refused := findTicket(s, r)
	if refused != nil {
		return provider.Reply{}, refused
	}
	return answerTicket(ticket, http.StatusOK)(r), nil
}
