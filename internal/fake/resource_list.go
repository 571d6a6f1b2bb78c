package fake

import (
	"cmp"
	"net/http"
	"regexp"
	"slices"

	"github.com/retrydrill/retrydrill/internal/fields"
)

func (res *resource) list(s *store, r *request) (reply, *refusal) {
	found, params := res.filtered(s, r), r.parameters()
	size := len(found)
	if res.PageSize > 0 {
		size = min(res.PageSize, cmp.Or(max(int(params.Number("limit")), 0), res.PageSize))
	}
	items, next, known := page(found, params.Text("starting_after"), size)
	if !known {
		return reply{}, invalidf("starting_after is not the id of an item of this list.")
	}
	status := cmp.Or(res.Status, http.StatusOK)
	if res.Respond == nil {
		return jsonReply(status, fields.Map{"data": fieldsOf(items), "has_more": next != ""}), nil
	}
	params["items"], params["count"], params["has_more"], params["next"] = fieldsOf(items), int64(len(found)), next != "", fields.OrNull(next)
	return jsonReply(status, res.Respond.fill(params)), nil
}

// filtered returns the objects that match every parameter that names one of their fields. Others, such as sort, are ignored.
func (res *resource) filtered(s *store, r *request) []*object {
	all := s.all(res.Object)
	// Until the trial has made an object, nothing shows which fields it will have.
	unseen := !slices.ContainsFunc(all, func(o *object) bool { return !o.background })
	found := slices.Clone(all)
	filters, _ := r.parameters().Flatten()
	for name, value := range filters {
		named := slices.ContainsFunc(all, func(o *object) bool { return len(valuesOf(o, name)) > 0 })
		if named || unseen && r.query.Has(name) && !listOption.MatchString(name) {
			found = slices.DeleteFunc(found, func(o *object) bool { return !holds(o, name, value) })
		}
	}
	return found
}

var (
	keyFilter  = regexp.MustCompile(`(?i)^(key|(x[-_])?(idempotency[-_]?key|request[-_]?id))$`)
	listOption = regexp.MustCompile(`^(limit|offset|cursor|starting_after|per_page|page.*|sort.*|order_by|expand|include|fields)`)
)

// valuesOf gives what an object can be found by under a name: a field that was sent, one that its creation's
// answer showed, the key that it was created with, or a field one level down, as in metadata.
func valuesOf(o *object, name string) []string {
	switch {
	case name == "id" && o.sentID != "":
		return []string{o.id, o.sentID}
	case o.fields.Has(name):
		return []string{o.fields.Text(name)}
	case o.shown.Has(name):
		return []string{o.shown.Text(name)}
	case o.key != "" && keyFilter.MatchString(name):
		return []string{o.key, `"` + o.key + `"`}
	}
	var inner []string
	for outer := range o.fields {
		if o.fields.Child(outer).Has(name) {
			inner = append(inner, o.fields.Child(outer).Text(name))
		}
	}
	return inner
}

func holds(o *object, name, value string) bool { return slices.Contains(valuesOf(o, name), value) }
