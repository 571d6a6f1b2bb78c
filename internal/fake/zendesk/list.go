package zendesk

import (
	"cmp"
	"maps"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/retrydrill/retrydrill/internal/fake/provider"
	"github.com/retrydrill/retrydrill/internal/fake/store"
	"github.com/retrydrill/retrydrill/internal/fields"
)

func listTickets(s *store.Store, r *provider.Request) (provider.Reply, *provider.Refusal) {
	return page(r, "tickets", s.Where("ticket", func(o *store.Object) bool {
		return !r.Query.Has("external_id") || strings.EqualFold(o.Fields.Text("external_id"), r.Query.Get("external_id"))
	}))
}

func listComments(s *store.Store, r *provider.Request) (provider.Reply, *provider.Refusal) {
	ticket, refused := findTicket(s, r)
	if refused != nil {
		return provider.Reply{}, refused
	}
	return page(r, "comments", s.Where("comment", func(o *store.Object) bool { return o.Fields.Text("ticket_id") == ticket.ID }))
}

// page pages by cursor if the request has page[size] or page[after], and otherwise by number.
func page(r *provider.Request, name string, found []*store.Object) (provider.Reply, *provider.Refusal) {
	sent := fields.Nest(r.Query)
	if strings.HasPrefix(sent.Text("sort"), "-") || sent.Text("sort_order") == "desc" {
		slices.Reverse(found)
	}
	size := int(min(cmp.Or(sent.Number("page.size"), sent.Number("per_page"), largestPage), largestPage))
	number := int(min(cmp.Or(sent.Number("page"), 1), 1<<20))
	if size < 1 || number < 1 {
		return provider.Reply{}, provider.Invalidf("A page and its size must be positive.").Coded("InvalidPaginationParameter", "")
	}
	link := func(exists bool, name, value string) any {
		if !exists {
			return nil
		}
		query := maps.Clone(r.Query)
		query.Set(name, value)
		return r.Origin + r.Path + ".json?" + query.Encode()
	}
	if sent.Child("page") == nil {
		start, end := min((number-1)*size, len(found)), min(number*size, len(found))
		return provider.JSONReply(http.StatusOK, fields.Map{
			name: store.FieldsOf(found[start:end]), "count": len(found),
			"next_page":     link(end < len(found), "page", strconv.Itoa(number+1)),
			"previous_page": link(number > 1, "page", strconv.Itoa(number-1)),
		}), nil
	}
	items, next, known := store.Page(found, sent.Text("page.after"), size)
	if !known {
		return provider.Reply{}, provider.Invalidf("page[after] is not a cursor of this list.").Coded("InvalidPaginationParameter", "")
	}
	return provider.JSONReply(http.StatusOK, fields.Map{
		name:    store.FieldsOf(items),
		"meta":  fields.Map{"has_more": next != "", "after_cursor": fields.OrNull(next), "before_cursor": nil},
		"links": fields.Map{"next": link(next != "", "page[after]", next), "prev": nil},
	}), nil
}

var ticketTerm = regexp.MustCompile(`(-?)(?:(\w+)(:|[<>]=?))?(?:"([^"]*)"|(\S+))`)

func searchTickets(s *store.Store, r *provider.Request) (provider.Reply, *provider.Refusal) {
	terms := ticketTerm.FindAllStringSubmatch(strings.ToLower(r.Query.Get("query")), -1)
	if len(terms) == 0 {
		return provider.Reply{}, provider.Invalidf("The parameter query is required.")
	}
	var results []*store.Object
	for _, ticket := range s.All("ticket") {
		fails := func(term []string) bool {
			return ticketMatches(ticket, term[2], term[3], term[4]+term[5]) == (term[1] == "-")
		}
		if !slices.ContainsFunc(terms, fails) {
			result := &store.Object{ID: ticket.ID, Fields: fields.Map{"result_type": "ticket"}}
			maps.Copy(result.Fields, ticket.Fields)
			results = append(results, result)
		}
	}
	return page(r, "results", results)
}

var ticketStatuses = []string{"new", "open", "pending", "hold", "solved", "closed"}

// ticketMatches takes a term in lower case. A keyword that it does not know is searched for as text.
func ticketMatches(ticket *store.Object, keyword, operator, value string) bool {
	text := func(name string) string { return strings.ToLower(ticket.Fields.Text(name)) }
	switch keyword {
	case "type":
		return value == "ticket"
	case "status":
		return provider.Compares(int64(slices.Index(ticketStatuses, text(keyword))), operator, int64(slices.Index(ticketStatuses, value)))
	case "created", "updated":
		// RFC 3339 times sort as text, and a date covers its whole day.
		at := text(keyword + "_at")
		return provider.Compares(int64(strings.Compare(at[:min(len(at), len(value))], value)), operator, 0)
	case "external_id", "priority":
		return text(keyword) == value
	case "requester":
		return text("requester_id") == value || strings.EqualFold(ticket.Hidden.Text("requester"), value)
	case "tags":
		return slices.ContainsFunc(ticket.Fields.Items("tags"), func(tag any) bool { return strings.EqualFold(fields.Text(tag), value) })
	case "subject", "description":
		return strings.Contains(text(keyword), value)
	}
	if id, ok := strings.CutPrefix(keyword, "custom_field_"); ok || keyword == "fieldvalue" {
		return slices.ContainsFunc(ticket.Fields.Items("custom_fields"), func(item any) bool {
			field, _ := fields.AsMap(item)
			return (!ok || field.Text("id") == id) && strings.EqualFold(field.Text("value"), value)
		})
	}
	return strings.Contains(text("subject")+"\n"+text("description")+"\n"+text("tags"), keyword+operator+value)
}
