package resource

import (
	"cmp"
	"maps"
	"net/url"
	"slices"
	"strconv"

	"github.com/retrydrill/retrydrill/internal/fake/provider"
	"github.com/retrydrill/retrydrill/internal/fake/store"
	"github.com/retrydrill/retrydrill/internal/fields"
)

// page is one page of a list.
type page struct {
	items []*store.Object
	size  int
	// next is the value of the parameter that leads to the following page. It is empty on the last.
	parameter, next string
}

func (res *resource) pageOf(found []*store.Object, params fields.Map) (page, *provider.Refusal) {
	paging := res.Paging
	p := page{size: len(found), parameter: paging.After}
	if res.PageSize > 0 {
		p.size = min(res.PageSize, cmp.Or(max(int(params.Number(paging.Size)), 0), paging.Default, res.PageSize))
	}
	if paging.Page != "" {
		number := min(max(int(params.Number(paging.Page)), 1), len(found)+1)
		start, end := min((number-1)*p.size, len(found)), min(number*p.size, len(found))
		p.items, p.parameter = found[start:end], paging.Page
		if end < len(found) {
			p.next = strconv.Itoa(number + 1)
		}
		return p, nil
	}
	backwards := params.Text(paging.Before) != ""
	if backwards {
		p.parameter = paging.Before
		slices.Reverse(found)
	}
	var known bool
	if p.items, p.next, known = store.Page(found, params.Text(p.parameter), p.size); !known {
		return page{}, provider.Invalidf("%s is not the id of an item of this list.", p.parameter)
	}
	if backwards {
		slices.Reverse(p.items)
	}
	return p, nil
}

// values gives what a template can say of the page.
func (p page) values(r *provider.Request) fields.Map {
	values := fields.Map{"has_more": p.next != "", "page_size": int64(p.size), "next": nil, "next_path": nil, "next_url": nil}
	if p.next != "" {
		query := url.Values{}
		maps.Copy(query, r.Query)
		query.Set(p.parameter, p.next)
		path := r.Path + "?" + query.Encode()
		values["next"], values["next_path"], values["next_url"] = p.next, path, r.Origin+path
	}
	return values
}
