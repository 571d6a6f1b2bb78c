package zendesk

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/retrydrill/retrydrill/internal/fake/provider"
	"github.com/retrydrill/retrydrill/internal/fake/store"
	"github.com/retrydrill/retrydrill/internal/fields"
)

var (
	termPattern = regexp.MustCompile(`(-?)(?:(\w+)(:|[<>]=?))?(?:"([^"]*)"|(\S+))`)
	utcTime     = regexp.MustCompile(`^\d{4}-\d\d-\d\d(t\d\d:\d\d:\d\d(z|\+00:00)?)?$`)
	// logic finds, outside a phrase, an operator or a quote that is never closed.
	logic = regexp.MustCompile(`^(OR|AND|NOT)$|^"`)

	// ranks has the values of the fields that can be compared, the least first.
	ranks = map[string][]string{
		"status":   {"new", "open", "pending", "hold", "solved", "closed"},
		"priority": {"low", "normal", "high", "urgent"},
	}
	// lacking are Zendesk's keywords for what the fake does not keep.
	lacking = strings.Fields("assignee submitter group organization brand form via cc comment commenter recipient solved due_date " +
		"has_attachment satisfaction custom_status_id support_type user name email phone role details notes")
	// sortFields maps the words of order_by and sort_by to a ticket's fields.
	sortFields = map[string]string{
		"created": "created_at", "created_at": "created_at", "updated": "updated_at", "updated_at": "updated_at",
		"priority": "priority", "status": "status", "ticket_type": "type",
	}
)

// term is one word or phrase of a query, in lower case.
type term struct {
	negated                  bool
	keyword, operator, value string
}

type query struct {
	// groups must all match, each by any of its terms.
	groups         [][]term
	orderBy, order string
}

func searchTickets(s *store.Store, r *provider.Request) (provider.Reply, *provider.Refusal) {
	q, refused := parseQuery(r.Query.Get("query"))
	if refused != nil {
		return provider.Reply{}, refused
	}
	var results []*store.Object
	for _, ticket := range s.All("ticket") {
		matches := func(t term) bool { return t.matches(s, ticket) != t.negated }
		if !slices.ContainsFunc(q.groups, func(group []term) bool { return !slices.ContainsFunc(group, matches) }) {
			result := &store.Object{ID: ticket.ID, Fields: fields.Map{"result_type": "ticket"}}
			maps.Copy(result.Fields, ticket.Fields)
			results = append(results, result)
		}
	}
	orderBy, order := cmp.Or(q.orderBy, r.Query.Get("sort_by")), cmp.Or(q.order, r.Query.Get("sort_order"))
	field, sorts := sortFields[orderBy]
	if orderBy != "" && !sorts {
		return provider.Reply{}, lacks("sorting by " + orderBy)
	}
	slices.SortStableFunc(results, func(a, b *store.Object) int {
		first, second := a.Fields.Text(field), b.Fields.Text(field)
		return cmp.Or(slices.Index(ranks[field], first)-slices.Index(ranks[field], second), strings.Compare(first, second))
	})
	if order == "desc" || (sorts && order == "") {
		slices.Reverse(results)
	}
	return page(r, "results", results)
}

// parseQuery puts the terms that ask for one keyword to equal something in one group, since any of them will do.
func parseQuery(text string) (q query, _ *provider.Refusal) {
	found := termPattern.FindAllStringSubmatch(text, -1)
	if len(found) == 0 {
		return q, provider.Invalidf("The parameter query is required.")
	}
	for _, parts := range found {
		t := term{negated: parts[1] == "-", keyword: strings.ToLower(parts[2]), operator: parts[3], value: strings.ToLower(parts[4] + parts[5])}
		alike := slices.IndexFunc(q.groups, func(group []term) bool { return group[0].keyword == t.keyword && group[0].isChoice() })
		switch {
		case !t.isServed(), logic.MatchString(parts[5]):
			return q, lacks(parts[0])
		case t.keyword == "order_by":
			q.orderBy = t.value
		case t.keyword == "sort":
			q.order = t.value
		case t.isChoice() && alike >= 0:
			q.groups[alike] = append(q.groups[alike], t)
		default:
			q.groups = append(q.groups, []term{t})
		}
	}
	return q, nil
}

func lacks(syntax string) *provider.Refusal {
	return provider.Invalidf("retrydrill's zendesk destination lacks %s in a search. See internal/fake/README.md for what it has.", syntax).Coded("invalid", "")
}

func (t term) isCustomField() bool {
	return t.keyword == "fieldvalue" || strings.HasPrefix(t.keyword, "custom_field_")
}

// isExact reports whether the keyword names a field whose whole value is compared.
func (t term) isExact() bool {
	return t.isCustomField() || slices.Contains([]string{"status", "priority", "ticket_type", "external_id", "requester", "tags"}, t.keyword)
}

func (t term) isChoice() bool { return t.isExact() && t.operator == ":" && !t.negated }

func (t term) isServed() bool {
	switch {
	case slices.Contains(lacking, t.keyword), strings.Contains(strings.TrimRight(t.value, "*"), "*"):
		return false
	case t.keyword == "type":
		return t.value == "ticket"
	case t.keyword == "sort":
		return t.value == "asc" || t.value == "desc"
	case t.keyword == "created" || t.keyword == "updated":
		return utcTime.MatchString(t.value)
	case ranks[t.keyword] != nil:
		return slices.Contains(ranks[t.keyword], t.value) || t.value == "none"
	case t.keyword == "tags" && strings.Contains(t.value, ","), t.keyword == "requester" && t.value == "me":
		return false
	}
	return !t.isExact() || t.operator == ":"
}

// matches searches for a word that is not one of Zendesk's keywords as text, with its colon.
func (t term) matches(s *store.Store, ticket *store.Object) bool {
	text := func(name string) string { return strings.ToLower(ticket.Fields.Text(name)) }
	prefix := strings.TrimRight(t.value, "*")
	switch t.keyword {
	case "type":
		return true
	case "status", "priority":
		rank := ranks[t.keyword]
		return provider.Compares(int64(slices.Index(rank, text(t.keyword))), t.operator, int64(slices.Index(rank, t.value)))
	case "created", "updated":
		// RFC 3339 times sort as text, and a date covers its whole day.
		at, value := text(t.keyword+"_at"), strings.TrimSuffix(t.value, "+00:00")
		return provider.Compares(int64(strings.Compare(at[:min(len(at), len(value))], value)), t.operator, 0)
	case "external_id":
		return isValue(text("external_id"), t.value)
	case "ticket_type":
		return isValue(text("type"), t.value)
	case "requester":
		return isValue(text("requester_id"), t.value) || isValue(ticket.Hidden.Text("requester"), t.value)
	case "tags":
		return hasTags(ticket, strings.Fields(t.value))
	case "subject", "description":
		return strings.Contains(text(t.keyword), prefix)
	}
	if t.isCustomField() {
		return slices.ContainsFunc(ticket.Fields.Members("custom_fields"), func(field fields.Map) bool {
			return (t.keyword == "fieldvalue" || t.keyword == "custom_field_"+field.Text("id")) && isValue(field.Text("value"), t.value)
		})
	}
	texts := []string{text("subject"), text("description"), text("tags")}
	for _, comment := range commentsOf(s, ticket) {
		texts = append(texts, strings.ToLower(comment.Fields.Text("body")))
	}
	return t.keyword+t.value == ticket.ID || strings.Contains(strings.Join(texts, "\n"), t.keyword+t.operator+prefix)
}

func hasTags(ticket *store.Object, wanted []string) bool {
	tags := []string{""}
	if items := ticket.Fields.Items("tags"); len(items) > 0 {
		tags = nil
		for _, tag := range items {
			tags = append(tags, fields.Text(tag))
		}
	}
	return !slices.ContainsFunc(wanted, func(value string) bool {
		return !slices.ContainsFunc(tags, func(tag string) bool { return isValue(tag, value) })
	})
}

// isValue compares a whole field with a term's value, which may be none or end in a wildcard.
func isValue(field, value string) bool {
	field = strings.ToLower(field)
	if prefix, wild := strings.CutSuffix(value, "*"); wild {
		return field != "" && strings.HasPrefix(field, prefix)
	}
	return cmp.Or(field, "none") == value
}
