package resource

import (
	"maps"
	"net/http"
	"regexp"
	"slices"

	"github.com/retrydrill/retrydrill/internal/fake/provider"
	"github.com/retrydrill/retrydrill/internal/fake/store"
)

func (res *resource) list(s *store.Store, r *provider.Request) (provider.Reply, *provider.Refusal) {
	found, refused := res.listed(s, r)
	if refused != nil {
		return provider.Reply{}, refused
	}
	values := r.Parameters()
	p, refused := res.pageOf(found, values)
	if refused != nil {
		return provider.Reply{}, refused
	}
	maps.Copy(values, p.values(r))
	values["items"], values["count"] = res.items(s, r, p.items), int64(len(found))
	return res.reply(http.StatusOK, res.plainList(s, p.items, values), res.withSurroundings(values, r, s.Now())), nil
}

// listed returns the objects of all pages, in the list's order.
func (res *resource) listed(s *store.Store, r *provider.Request) ([]*store.Object, *provider.Refusal) {
	var found []*store.Object
	if res.Filters == nil {
		found = res.filtered(s, r)
	} else {
		keeps, refused := res.statedFilters(r)
		if refused != nil {
			return nil, refused
		}
		found = s.Where(res.Object, keeps)
	}
	found = slices.DeleteFunc(found, func(o *store.Object) bool { return !res.Where.MetBy(o.Fields) })
	if res.NewestFirst {
		slices.Reverse(found)
	}
	return found, nil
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
		if named || unseen && r.Query.Has(name) && !listOption.MatchString(name) && !res.Paging.Has(name) {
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
