package stripe

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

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

// source returns the objects of a kind that a list chooses from, in the order in which it shows them.
type source func(c *call, object string) ([]*store.Object, *provider.Refusal)

// all is the source of the account's objects, newest first.
func (c *call) all(object string) ([]*store.Object, *provider.Refusal) {
	found := c.where(object, func(o *store.Object) bool { return !o.Hidden.Flag(hiddenNoList) })
	slices.Reverse(found)
	return found, nil
}

// inside is the source of the list that the path's object holds.
func inside(owner string, members func(*store.Object) []fields.Map) source {
	return func(c *call, object string) (found []*store.Object, refused *provider.Refusal) {
		o, refused := c.find(owner, c.id, "id")
		if refused != nil {
			return nil, refused
		}
		return asObjects(object, members(o)), nil
	}
}

// insideAll is the source of what all the account's objects of a kind hold.
func insideAll(owner string, members func(*store.Object) []fields.Map) source {
	return func(c *call, object string) (found []*store.Object, refused *provider.Refusal) {
		for _, o := range slices.Backward(c.where(owner, func(*store.Object) bool { return true })) {
			found = append(found, asObjects(object, members(o))...)
		}
		return found, nil
	}
}

func asObjects(object string, members []fields.Map) (found []*store.Object) {
	for _, f := range members {
		found = append(found, &store.Object{Kind: object, ID: f.Text("id"), Fields: f})
	}
	return found
}

// listRoute refuses a filter that Stripe lacks, such as metadata. Ignoring it would hand a client other people's objects as its own.
func (res *resource) listRoute(path string, from source) provider.Route {
	known := append([]string{"limit", "starting_after", "ending_before", "created", "include", "delivery_success"}, res.Filters...)
	read := func(s *store.Store, r *provider.Request) (provider.Reply, *provider.Refusal) {
		c, sent := newCall(s, r), r.Parameters()
		if c.id != "" {
			delete(sent, "id")
		}
		c.sent = sent
		size, refused := pageSize(sent)
		if refused := cmp.Or(checkKnown(sent, known), refused, res.checkFilters(sent), checkExpand(sent, res, "data.")); refused != nil {
			return provider.Reply{}, refused
		}
		found, refused := from(c, res.object)
		if refused != nil {
			return provider.Reply{}, refused
		}
		// The cursor is a place in the whole list, whether or not its object passes the filters.
		param := "starting_after"
		if sent.Text("ending_before") != "" {
			param = "ending_before"
			slices.Reverse(found)
		}
		found = slices.DeleteFunc(found, func(o *store.Object) bool {
			return o.ID != sent.Text(param) && (!createdWithin(o, sent) || !res.passes(o, sent))
		})
		items, next, ok := store.Page(found, sent.Text(param), size)
		if !ok {
			return provider.Reply{}, provider.Invalidf("No such %s: '%s'", res.object, sent.Text(param)).Coded("resource_missing", param)
		}
		if param == "ending_before" {
			slices.Reverse(items)
		}
		return c.show(fields.Map{"object": "list", "url": r.Path, "data": store.FieldsOf(items), "has_more": next != ""}), nil
	}
	return provider.Route{Name: "GET /v1/" + path, Kind: res.Kind, Read: read, Lists: true, LargestPage: largestPage}
}

// checkFilters names a part of a filter that would otherwise match everything, or nothing.
func (res *resource) checkFilters(sent fields.Map) *provider.Refusal {
	return cmp.Or(
		checkCreated(sent),
		checkKnown(sent.Child("customer_details"), []string{"email"}),
		checkKnown(sent.Child("payment"), []string{"type", intentObject}),
		checkKnown(sent.Child("recurring"), []string{"interval", "usage_type", "meter"}),
		checkChoice(sent, "status", res.Statuses...),
	)
}

func checkCreated(sent fields.Map) *provider.Refusal {
	names := []string{"created"}
	if sent.Child("created") != nil {
		names = nil
		for _, word := range slices.Sorted(maps.Keys(bounds)) {
			names = append(names, "created."+word)
		}
	}
	for _, name := range names {
		if _, err := strconv.ParseInt(sent.Text(name), 10, 64); sent.Has(name) && err != nil {
			return provider.Invalidf("Invalid integer: %s. The filter created takes whole seconds since 1970.", sent.Text(name)).
				Coded("parameter_invalid_integer", "created")
		}
	}
	return checkKnown(sent.Child("created"), slices.Collect(maps.Keys(bounds)))
}

func (res *resource) passes(o *store.Object, sent fields.Map) bool {
	return !slices.ContainsFunc(res.Filters, func(name string) bool { return !passesFilter(o, sent, name) })
}

func passesFilter(o *store.Object, sent fields.Map, name string) bool {
	wanted, actual := sent.Text(name), o.Fields.Text(name)
	switch {
	case o.Kind == subscriptionObject && name == "status":
		return wanted == "all" || wanted == actual || (wanted == "ended" && hasEnded(o)) || (wanted == "" && actual != "canceled")
	case wanted == "":
		return true
	case name == "type":
		matches, _ := path.Match(wanted, actual)
		return matches
	case name == "types" || name == "ids" || name == "lookup_keys":
		value := o.Fields.Text(strings.TrimSuffix(name, "s"))
		return wanted == value || slices.Contains(sent.Items(name), any(value))
	case name == "price":
		return slices.ContainsFunc(o.Fields.Members("items.data"), func(item fields.Map) bool { return item.Text("price.id") == wanted })
	case name == "pending":
		return sent.Flag(name) != o.Fields.Has("invoice")
	case slices.Contains(flagNames, name):
		return sent.Flag(name) == o.Fields.Flag(name)
	case sent.Child(name) != nil:
		return !slices.ContainsFunc(slices.Collect(maps.Keys(sent.Child(name))), func(inner string) bool {
			return sent.Child(name).Text(inner) != o.Fields.Child(name).Text(inner)
		})
	}
	return wanted == actual
}

var bounds = map[string]string{"gt": ">", "gte": ">=", "lt": "<", "lte": "<="}

func createdWithin(o *store.Object, sent fields.Map) bool {
	at := o.Fields.Number("created")
	if sent.Child("created") == nil {
		return !sent.Has("created") || at == sent.Number("created")
	}
	for word, operator := range bounds {
		if sent.Has("created."+word) && !provider.Compares(at, operator, sent.Number("created."+word)) {
			return false
		}
	}
	return true
}
