package stripe

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/retrydrill/retrydrill/internal/fake/provider"
	"github.com/retrydrill/retrydrill/internal/fake/store"
	"github.com/retrydrill/retrydrill/internal/fields"
)

func (res *resource) searchRoute() provider.Route {
	searchable := append([]string{"created"}, res.Search...)
	read := func(s *store.Store, r *provider.Request) (provider.Reply, *provider.Refusal) {
		size, refused := pageSize(r.Fields)
		if refused := cmp.Or(refused, checkKnown(r.Fields, []string{"query", "limit", "page"}), checkExpand(r.Fields, res, "data.")); refused != nil {
			return provider.Reply{}, refused
		}
		query, refused := parseSearch(r.Fields.Text("query"), searchable)
		if refused != nil {
			return provider.Reply{}, refused
		}
		c := newCall(s, r)
		found, _ := c.all(res.object)
		found = slices.DeleteFunc(found, func(o *store.Object) bool { return !query.matches(o) })
		items, next, ok := store.Page(found, r.Fields.Text("page"), size)
		if !ok {
			return provider.Reply{}, provider.Invalidf("The page is not a next_page of this search.").Coded("", "page")
		}
		result := fields.Map{"object": "search_result", "url": r.Path, "data": store.FieldsOf(items), "has_more": next != "", "next_page": fields.OrNull(next)}
		if slices.Contains(expansions(c.sent), "total_count") {
			result["total_count"] = int64(len(found))
		}
		return c.show(result), nil
	}
	return provider.Route{Name: "GET /v1/" + res.Path + "/search", Kind: res.Kind, Read: read, Lists: true, Lags: true, LargestPage: largestPage}
}

// searchQuery is Stripe's search language: clauses joined all by AND, which a space also means, or all by OR.
type searchQuery struct {
	clauses []searchClause
	either  bool
}

type searchClause struct {
	negated, inMetadata    bool
	field, operator, value string
}

var numericFields = []string{"amount", "created", "total"}

const quoted = `'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"`

var (
	clausePattern = regexp.MustCompile(`^(-?)(?:metadata\[(` + quoted + `)\]|([\w.]+))\s*(>=|<=|[:~<>=])\s*(` + quoted + `|[^\s'"]+)(?:\s+((?i:AND|OR))\s+|\s+|$)`)
	escape        = regexp.MustCompile(`\\(.)`)
)

func parseSearch(text string, searchable []string) (searchQuery, *provider.Refusal) {
	var query searchQuery
	text, both := strings.TrimSpace(text), false
	if text == "" {
		return query, provider.Invalidf("Missing required param: query.").Coded("parameter_missing", "query")
	}
	for text != "" {
		m := clausePattern.FindStringSubmatch(text)
		if m == nil {
			return query, provider.Invalidf("The search query cannot be parsed at: %s", text).Coded("", "query")
		}
		clause := searchClause{negated: m[1] != "", inMetadata: m[2] != "", field: unquote(m[2] + m[3]), operator: m[4], value: unquote(m[5])}
		if strings.EqualFold(m[5], "null") {
			clause.value = ""
		}
		if !clause.inMetadata && !slices.Contains(searchable, clause.field) {
			return query, provider.Invalidf("The field %s cannot be searched. Use metadata['key'] or one of: %s.",
				clause.field, strings.Join(searchable, ", ")).Coded("", "query")
		}
		if _, err := strconv.ParseInt(clause.value, 10, 64); strings.ContainsAny(clause.operator, "<>") && (err != nil || !slices.Contains(numericFields, clause.field)) {
			return query, provider.Invalidf("The operator %s compares a whole number with one of %s, which %s does not.",
				clause.operator, strings.Join(numericFields, ", "), strings.TrimSpace(m[0])).Coded("", "query")
		}
		query.clauses = append(query.clauses, clause)
		text = text[len(m[0]):]
		if strings.EqualFold(m[6], "OR") {
			query.either = true
		} else if text != "" {
			both = true
		}
	}
	if both && query.either {
		return query, provider.Invalidf("A search query cannot mix AND and OR.").Coded("", "query")
	}
	return query, nil
}

func unquote(text string) string {
	if text[0] != '\'' && text[0] != '"' {
		return text
	}
	return escape.ReplaceAllString(text[1:len(text)-1], "$1")
}

func (q searchQuery) matches(o *store.Object) bool {
	if q.either {
		return slices.ContainsFunc(q.clauses, func(c searchClause) bool { return c.matches(o) != c.negated })
	}
	return !slices.ContainsFunc(q.clauses, func(c searchClause) bool { return c.matches(o) == c.negated })
}

func (c searchClause) matches(o *store.Object) bool {
	actual := o.Fields.Text(c.field)
	if c.inMetadata {
		actual = fields.Text(o.Fields.Child("metadata")[c.field])
	}
	switch c.operator {
	case ":", "=":
		return strings.EqualFold(actual, c.value)
	case "~":
		return strings.Contains(strings.ToLower(actual), strings.ToLower(c.value))
	}
	bound, err := strconv.ParseInt(c.value, 10, 64)
	return err == nil && provider.Compares(o.Fields.Number(c.field), c.operator, bound)
}
