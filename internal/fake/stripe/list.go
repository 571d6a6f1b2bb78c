package stripe

import (
	"cmp"
	"maps"
	"net/http"
	"path"
	"slices"

	"github.com/retrydrill/retrydrill/internal/fake/provider"
	"github.com/retrydrill/retrydrill/internal/fake/store"
	"github.com/retrydrill/retrydrill/internal/fields"
)

const largestPage = 100

func pageSize(sent fields.Map) (int, *provider.Refusal) {
	if sent.Has("limit") && sent.Number("limit") < 1 {
		return 0, provider.Invalidf("The limit must be a whole number from 1 to 100.").Coded("parameter_invalid_integer", "limit")
	}
	return int(min(cmp.Or(sent.Number("limit"), 10), largestPage)), nil
}

// listRoute refuses a filter that Stripe lacks, such as metadata. Ignoring it would hand a client other people's objects as its own.
func listRoute(collection, kindOfObject, kind string, filters ...string) provider.Route {
	known := append([]string{"limit", "starting_after", "ending_before", "created", "expand", "include", "delivery_success"}, filters...)
	read := func(s *store.Store, r *provider.Request) (provider.Reply, *provider.Refusal) {
		sent := r.Parameters()
		for _, name := range slices.Sorted(maps.Keys(sent)) {
			if !slices.Contains(known, name) {
				return provider.Reply{}, provider.Invalidf("Received unknown parameter: %s", name).Coded("parameter_unknown", name)
			}
		}
		size, refused := pageSize(sent)
		if refused != nil {
			return provider.Reply{}, refused
		}
		// The cursor is a place in the whole list, whether or not its object passes the filters.
		param := "starting_after"
		if sent.Text("ending_before") != "" {
			param = "ending_before"
		}
		found := s.Where(kindOfObject, func(o *store.Object) bool {
			return o.ID == sent.Text(param) || createdWithin(o, sent) && passesFilters(o, sent, filters)
		})
		if param == "starting_after" {
			slices.Reverse(found)
		}
		items, next, ok := store.Page(found, sent.Text(param), size)
		if !ok {
			return provider.Reply{}, provider.Invalidf("No such %s: '%s'", kindOfObject, sent.Text(param)).Coded("resource_missing", param)
		}
		if param == "ending_before" {
			slices.Reverse(items)
		}
		return provider.JSONReply(http.StatusOK, fields.Map{"object": "list", "url": r.Path, "data": expandedAll(s, items, r), "has_more": next != ""}), nil
	}
	return provider.Route{Name: "GET /v1/" + collection, Kind: kind, Read: read, Lists: true, LargestPage: largestPage}
}

func expandedAll(s *store.Store, items []*store.Object, r *provider.Request) []fields.Map {
	data := make([]fields.Map, len(items))
	for i, o := range items {
		data[i] = expanded(s, o, r, "data.")
	}
	return data
}

func passesFilters(o *store.Object, sent fields.Map, filters []string) bool {
	for _, name := range filters {
		wanted := sent.Text(name)
		passes := wanted == "" || o.Fields.Text(name) == wanted
		switch {
		case name == "type" && !passes:
			passes, _ = path.Match(wanted, o.Fields.Text("type"))
		case name == "types" && !passes:
			passes = slices.Contains(sent.Items(name), o.Fields["type"])
		}
		if !passes {
			return false
		}
	}
	return true
}

func createdWithin(o *store.Object, sent fields.Map) bool {
	at := o.Fields.Number("created")
	if sent.Child("created") == nil {
		return !sent.Has("created") || at == sent.Number("created")
	}
	for word, operator := range map[string]string{"gt": ">", "gte": ">=", "lt": "<", "lte": "<="} {
		if sent.Has("created."+word) && !provider.Compares(at, operator, sent.Number("created."+word)) {
			return false
		}
	}
	return true
}
