package resource

import (
	"cmp"
	"net/http"
	"regexp"
	"slices"

	"github.com/retrydrill/retrydrill/internal/fake/provider"
	"github.com/retrydrill/retrydrill/internal/fake/store"
	"github.com/retrydrill/retrydrill/internal/fields"
)

func (res *resource) list(s *store.Store, r *provider.Request) (provider.Reply, *provider.Refusal) {
	found, params := res.filtered(s, r), r.Parameters()
	size := len(found)
	if res.PageSize > 0 {
		size = min(res.PageSize, cmp.Or(max(int(params.Number("limit")), 0), res.PageSize))
	}
	items, next, known := store.Page(found, params.Text("starting_after"), size)
	if !known {
		return provider.Reply{}, provider.Invalidf("starting_after is not the id of an item of this list.")
	}
	status := cmp.Or(res.Status, http.StatusOK)
	if res.Respond == nil {
		return provider.JSONReply(status, fields.Map{"data": store.FieldsOf(items), "has_more": next != ""}), nil
	}
	params["items"], params["count"], params["has_more"], params["next"] = store.FieldsOf(items), int64(len(found)), next != "", fields.OrNull(next)
	return provider.JSONReply(status, res.Respond.Fill(params)), nil
}

// filtered returns the objects that match every parameter that names one of their fields. Others, such as sort, are ignored.
func (res *resource) filtered(s *store.Store, r *provider.Request) []*store.Object {
	all := s.All(res.Object)
	// Until the trial has made an object, nothing shows which fields it will have.
	unseen := !slices.ContainsFunc(all, func(o *store.Object) bool { return !o.Background })
	found := slices.Clone(all)
	filters, _ := r.Parameters().Flatten()
	for name, value := range filters {
		named := slices.ContainsFunc(all, func(o *store.Object) bool { return len(valuesOf(o, name)) > 0 })
		if named || unseen && r.Query.Has(name) && !listOption.MatchString(name) {
			found = slices.DeleteFunc(found, func(o *store.Object) bool { return !holds(o, name, value) })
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
func valuesOf(o *store.Object, name string) []string {
	switch {
	case name == "id" && o.SentID != "":
		return []string{o.ID, o.SentID}
	case o.Fields.Has(name):
		return []string{o.Fields.Text(name)}
	case o.Shown.Has(name):
		return []string{o.Shown.Text(name)}
	case o.Key != "" && keyFilter.MatchString(name):
		return []string{o.Key, `"` + o.Key + `"`}
	}
	var inner []string
	for outer := range o.Fields {
		if o.Fields.Child(outer).Has(name) {
			inner = append(inner, o.Fields.Child(outer).Text(name))
		}
	}
	return inner
}

func holds(o *store.Object, name, value string) bool {
	return slices.Contains(valuesOf(o, name), value)
}
