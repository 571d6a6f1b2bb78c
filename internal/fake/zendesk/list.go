package zendesk

import (
	"cmp"
	"maps"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/retrydrill/retrydrill/internal/fake/provider"
	"github.com/retrydrill/retrydrill/internal/fake/store"
	"github.com/retrydrill/retrydrill/internal/fields"
)

func listTickets(s *store.Store, r *provider.Request) (provider.Reply, *provider.Refusal) {
	return list(r, "tickets", s.Where("ticket", func(o *store.Object) bool {
		return !r.Query.Has("external_id") || strings.EqualFold(o.Fields.Text("external_id"), r.Query.Get("external_id"))
	}))
}

func listComments(s *store.Store, r *provider.Request) (provider.Reply, *provider.Refusal) {
	ticket, refused := findTicket(s, r)
	if refused != nil {
		return provider.Reply{}, refused
	}
	return list(r, "comments", commentsOf(s, ticket))
}

func commentsOf(s *store.Store, ticket *store.Object) []*store.Object {
	return s.Where("comment", func(o *store.Object) bool { return o.Fields.Text("ticket_id") == ticket.ID })
}

// list shows the oldest first, unless the request asks for the other order.
func list(r *provider.Request, name string, found []*store.Object) (provider.Reply, *provider.Refusal) {
	if strings.HasPrefix(r.Query.Get("sort"), "-") || r.Query.Get("sort_order") == "desc" {
		slices.Reverse(found)
	}
	return page(r, name, found)
}

// page pages by cursor if the request has page[size] or page[after], and otherwise by number.
func page(r *provider.Request, name string, found []*store.Object) (provider.Reply, *provider.Refusal) {
	sent := fields.Nest(r.Query)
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
