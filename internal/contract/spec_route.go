package contract

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"path"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"

	"github.com/retrydrill/retrydrill/internal/yamlfile"
)

type routeSpec struct {
	Create   string    `yaml:"create"`
	Update   string    `yaml:"update"`
	Delete   string    `yaml:"delete"`
	Get      string    `yaml:"get"`
	List     string    `yaml:"list"`
	Call     string    `yaml:"call"`
	When     yaml.Node `yaml:"when"`
	Each     string    `yaml:"each"`
	Effect   string    `yaml:"effect"`
	Object   string    `yaml:"object"`
	Status   int       `yaml:"status"`
	Respond  *Template `yaml:"respond"`
	Required []string  `yaml:"required"`
	Set      *Template `yaml:"set"`
	Lag      yaml.Node `yaml:"lag"`
	PageSize int       `yaml:"page_size"`

	By          string                `yaml:"by"`
	Credential  yaml.Node             `yaml:"credential"`
	Key         yaml.Node             `yaml:"key"`
	Idempotent  bool                  `yaml:"idempotent"`
	IDs         yaml.Node             `yaml:"ids"`
	Convert     map[string]Conversion `yaml:"convert"`
	Shared      []string              `yaml:"shared"`
	Emits       yaml.Node             `yaml:"emits"`
	Item        *Template             `yaml:"item"`
	Headers     Headers               `yaml:"headers"`
	Decline     yaml.Node             `yaml:"decline"`
	ServerError yaml.Node             `yaml:"server_error"`
	Refused     *Template             `yaml:"refused"`
	Atomic      bool                  `yaml:"atomic"`
	ListingSpec `yaml:",inline"`
	FactsSpec   `yaml:",inline"`
}

// addRoutes reads the spec's `routes`.
func (c *Contract) addRoutes(node *yaml.Node, spec *contractSpec) error {
	if node.Kind != yaml.SequenceNode || len(node.Content) == 0 {
		return yamlfile.Errorf(node, "routes must be a list such as [{create: POST /orders, effect: order}]")
	}
	if len(node.Content) > maxRoutes {
		return yamlfile.Errorf(node, "there are %d routes, and the limit is %d; keep those that the target calls", len(node.Content), maxRoutes)
	}
	routes, err := c.readRoutes(node.Content)
	if err != nil {
		return err
	}
	c.spellAlike(routes)
	c.replaceImported(routes)
	all := slices.Clone(routes)
	for _, inherited := range c.Routes {
		all = append(all, &inherited)
	}
	c.Routes = slices.Clone(c.Routes)
	for _, r := range routes {
		if err := r.findKinds(all); err != nil {
			return yamlfile.Errorf(r.written, "%s: %w", r.Name, err)
		}
		if err := c.addFacts(r.Effect, &r.facts, r.written); err != nil {
			return err
		}
		// The lag of a provider's search says nothing about a list that a user adds.
		r.sharesLag = r.sharesLag && (c.Lag == 0 || given(spec.Lag))
		c.Routes = append(c.Routes, *r)
	}
	c.findCreatable()
	for _, r := range routes {
		written := slices.ContainsFunc(c.Routes, func(other Route) bool { return other.writes() && other.Object == r.Object })
		if r.Verb.reads() && r.Respond == nil && (r.Shape == nil || r.Object != "") && !written && !spec.declares(r.Object) {
			return yamlfile.Errorf(r.written, "%s would never find anything: none of these routes makes a %s, and `objects` has none", r.Name, r.Object)
		}
	}
	if !c.provider.Writes && !slices.ContainsFunc(c.Routes, Route.writes) {
		return yamlfile.Errorf(node, "no route writes, so there is nothing to drill; add a create, update or delete route")
	}
	return nil
}

// spellAlike gives kinds that differ only in letter case the spelling that came first, starting with the provider's.
func (c *Contract) spellAlike(routes []*Route) {
	known := slices.Concat(c.provider.Effects, c.provider.Kinds)
	for _, inherited := range c.Routes {
		known = append(known, inherited.Effect, inherited.Object)
	}
	for _, r := range routes {
		for _, kind := range []*string{&r.Effect, &r.Object} {
			*kind = Spelling(*kind, known)
			known = append(known, *kind)
		}
	}
}

// readRoutes gives a route for each method of each item. It refuses one that no request could reach.
func (c *Contract) readRoutes(items []*yaml.Node) ([]*Route, error) {
	var routes []*Route
	earlier := map[string][]Conditions{}
	for _, item := range items {
		common, names, err := c.readRoute(item)
		if err != nil {
			return nil, err
		}
		for _, name := range names {
			r := common
			r.Name = strings.TrimSuffix(name, c.provider.OptionalSuffix)
			if problem := r.contradiction(); problem != "" {
				return nil, yamlfile.Errorf(item, "%s: %s", r.Name, problem)
			}
			if r.succeedsLike(cmp.Or(r.Decline, &c.Decline)) {
				return nil, yamlfile.Errorf(item, "%s: its decline has the status and the body of its success, so no client could tell them apart", r.Name)
			}
			if r.succeedsLike(cmp.Or(r.ServerError, &c.ServerError)) {
				return nil, yamlfile.Errorf(item, "%s: its server_error has the status and the body of its success, so no client could tell them apart", r.Name)
			}
			shape := outline(r.Name)
			if slices.ContainsFunc(earlier[shape], r.When.includes) {
				return nil, yamlfile.Errorf(item, "%s is in the contract twice, and the first takes every request that this one would; "+
					"give the first a `when` that tells them apart", r.Name)
			}
			earlier[shape] = append(earlier[shape], r.When)
			routes = append(routes, &r)
		}
	}
	return routes, nil
}

func (r *Route) succeedsLike(refusal *Answer) bool {
	success := http.StatusOK
	if r.Verb == Create {
		success = http.StatusCreated
	}
	return r.writes() && r.Respond != nil && refusal.Status == cmp.Or(r.Status, success) &&
		reflect.DeepEqual(refusal.Respond, r.Respond) && maps.Equal(refusal.Headers, r.Headers)
}

var (
	colonParameter = regexp.MustCompile(`/:(\w+)`)
	kindName       = regexp.MustCompile(`^[\pL\d_-]+$`)
)

// readRoute returns a route without a name, and its names.
func (c *Contract) readRoute(node *yaml.Node) (Route, []string, error) {
	var spec routeSpec
	if err := yamlfile.Decode(node, &spec); err != nil {
		return Route{}, nil, err
	}
	verb, names, err := spec.verbAndNames()
	if err != nil {
		return Route{}, nil, yamlfile.Errorf(node, "%w", err)
	}
	if c.native {
		spec.inherit(c.shapes[verb])
	}
	r := Route{
		Verb: verb, Effect: cmp.Or(spec.Effect, spec.Object), Object: spec.Object, Each: spec.Each, By: spec.By, Required: spec.Required,
		Idempotent: spec.Idempotent, Convert: spec.Convert, Set: spec.Set, Shared: spec.Shared, Native: c.native,
		Status: spec.Status, PageSize: spec.PageSize, Respond: spec.Respond, Item: spec.Item, Headers: spec.Headers,
		Refused: spec.Refused, Atomic: spec.Atomic,
		sharesLag: verb == List && !given(spec.Lag), written: node, facts: spec.FactsSpec,
	}
	switch {
	case r.writes() && !slices.ContainsFunc(names, func(name string) bool { return !strings.HasPrefix(name, http.MethodGet) }):
		err = fmt.Errorf("a GET cannot %s by itself; if the API takes both methods, write GET|POST", verb)
	case given(spec.Lag) && !verb.reads():
		err = errors.New("only get and list routes can lag")
	case spec.given() && verb != List:
		err = errors.New("only a list has order, paging, where and filters")
	case !r.writes() && (given(spec.Key) || given(spec.Emits) || given(spec.Decline)):
		err = errors.New("only a create, an update or a delete has key, emits and decline")
	case !r.writes() && given(spec.ServerError):
		err = errors.New("only a create, an update or a delete has a server_error")
	case !r.writes() && spec.statesAny():
		err = errors.New("only a create, an update or a delete has role, undoes, matters and notes")
	case given(spec.Key) && !c.Key.Exists():
		err = errors.New("the destination has no keys; remove `key` here, or say in the contract where the key goes")
	}
	if err != nil {
		return Route{}, nil, yamlfile.Errorf(node, "%s: %w", names[0], err)
	}
	if r.Listing, err = spec.read(); err != nil {
		return Route{}, nil, err
	}
	err = cmp.Or(spec.Headers.check(node), c.readDetails(&r, &spec))
	return r, names, err
}

// readDetails reads those of a route's keys that have several forms.
func (c *Contract) readDetails(r *Route, spec *routeSpec) (err error) {
	read := func(node yaml.Node, set func(*yaml.Node)) {
		if err == nil && given(node) {
			set(yamlfile.Resolve(&node))
		}
	}
	read(spec.Lag, func(node *yaml.Node) { r.ownLag, err = readLag(node) })
	read(spec.When, func(node *yaml.Node) { r.When, err = readConditions(node, "when") })
	read(spec.IDs, func(node *yaml.Node) { r.IDs, err = c.readIDs(node) })
	read(spec.Emits, func(node *yaml.Node) { r.Emits, err = c.readEmits(node) })
	read(spec.Key, func(node *yaml.Node) { r.Key, err = yamlfile.Word(node, "use of a key", IgnoresKey, EndsKey) })
	read(spec.Credential, func(node *yaml.Node) {
		r.Anonymous = true
		_, err = yamlfile.Word(node, "credential of a route", "none")
	})
	read(spec.Decline, func(node *yaml.Node) {
		r.Decline = new(Answer)
		*r.Decline, err = c.readDecline(node)
	})
	read(spec.ServerError, func(node *yaml.Node) {
		r.ServerError = new(Answer)
		*r.ServerError, err = c.readServerError(node)
	})
	return err
}

var eventType = regexp.MustCompile(`^[^\s,]+$`)

func (c *Contract) readEmits(node *yaml.Node) ([]string, error) {
	types, err := words(node)
	switch {
	case err != nil:
		return nil, err
	case len(types) > maxEmits || slices.ContainsFunc(types, func(t string) bool { return !eventType.MatchString(t) }):
		return nil, yamlfile.Errorf(node, "emits lists up to %d types of event, like [booking.held, booking.confirmed]", maxEmits)
	case len(types) > 0 && c.Webhooks == NoWebhooks:
		return nil, yamlfile.Errorf(node, "the destination sends no events; say how they are signed, like webhooks: standard")
	}
	return append([]string{}, types...), nil
}

// verbAndNames gives a name for each method, in one spelling: an upper-case method, a clean path, and parameters in braces.
func (s *routeSpec) verbAndNames() (Verb, []string, error) {
	written := map[Verb]string{Create: s.Create, Update: s.Update, Delete: s.Delete, Get: s.Get, List: s.List, Call: s.Call}
	maps.DeleteFunc(written, func(_ Verb, name string) bool { return name == "" })
	if len(written) != 1 {
		return "", nil, errors.New("a route has exactly one of create, update, delete, get, list and call")
	}
	v := slices.Collect(maps.Keys(written))[0]
	parts := strings.Fields(written[v])
	if len(parts) != 2 || !strings.HasPrefix(parts[1], "/") || !utf8.ValidString(parts[1]) {
		return "", nil, fmt.Errorf("%q is not a route; write a method and a path, like POST /v2/bookings", written[v])
	}
	// A query in a route only shows how it is called: every list takes filters.
	bare, _, _ := strings.Cut(parts[1], "?")
	var names []string
	for word := range strings.SplitSeq(parts[0], "|") {
		method, err := yamlfile.Choose(word, "method", append([]string{http.MethodGet}, writeMethods...)...)
		if err != nil {
			return "", nil, err
		}
		names = append(names, method+" "+colonParameter.ReplaceAllString(path.Clean(bare), "/{$1}"))
	}
	return v, names, nil
}

func readConditions(node *yaml.Node, key string) (Conditions, error) {
	if node.Kind != yaml.MappingNode || len(node.Content) == 0 {
		return nil, yamlfile.Errorf(node, `%s maps parameters to patterns, like {query: "^mutation"}`, key)
	}
	var patterns map[string]string
	if err := yamlfile.Decode(node, &patterns); err != nil {
		return nil, err
	}
	when := Conditions{}
	for _, name := range slices.Sorted(maps.Keys(patterns)) {
		if !isPath(name) {
			return nil, yamlfile.Errorf(yamlfile.At(node, name), "%q is not a parameter's path; write it like query or order.type", name)
		}
		pattern, err := regexp.Compile(patterns[name])
		if err != nil {
			return nil, yamlfile.Errorf(yamlfile.At(node, name), "the pattern for %s is not a regular expression: %w", name, err)
		}
		when[name] = pattern
	}
	return when, nil
}

func isPath(name string) bool { return !slices.Contains(strings.Split(name, "."), "") }

// contradiction says what is wrong with a route, if anything.
func (r *Route) contradiction() string {
	switch {
	case strings.ContainsAny(pathParameter.ReplaceAllString(r.Name, ""), "{}"):
		return "a path parameter is written like {id}"
	case !kindName.MatchString(r.Effect) && (r.Effect != "" || r.Verb == Create):
		return needsEffect
	case r.Verb == Call && r.Effect != "":
		return "a call has no effect and no object; write create if it makes something"
	case r.Each != "" && r.Verb != Create:
		return "only a create can have `each`"
	case r.Each != "" && r.Each != "." && !isPath(r.Each):
		return "each is the dotted path of an array, such as items, or . for the whole body"
	case r.Status != 0 && (r.Status < 200 || r.Status > 299):
		return "status is that of a success, from 200 to 299"
	case r.Status == http.StatusNoContent && r.Respond != nil:
		return "a 204 has no body, so it cannot respond"
	case r.PageSize != 0 && r.Verb != List:
		return "only a list has a page_size"
	case r.PageSize < 0 || r.PageSize > 1000:
		return "page_size must be from 1 to 1000"
	case r.Set != nil && (r.Verb != Create && r.Verb != Update || !r.Set.isObject()):
		return "set is a map of the fields that a create or an update sets"
	case r.Paging.Default < 0 || r.Paging.Default > r.PageSize:
		return "the default size of a page must be from 1 to the page_size"
	case r.Paging.Page != "" && r.Paging.After+r.Paging.Before != "":
		return "a list pages by number or by cursor; give page, or after and before"
	case r.Verb == List && r.PageSize > 0 && r.Paging.Page+r.Paging.After == "":
		return "paging needs the parameter that leads to the next page, as after or page"
	case r.Item != nil && r.Verb != List && r.Each == "":
		return "only a list or a batch has items; write respond"
	case r.Atomic && r.Each == "":
		return "only a batch can be atomic"
	case r.Refused != nil && !r.FailsInPart():
		return "refused needs a batch that is not atomic, and whose respond has ${errors} or ${results}"
	case r.Key == EndsKey && r.Verb == Create:
		return "a key is ended by an update or a delete of the object that it made"
	case r.Key == IgnoresKey && r.IDs.Form == FromKey:
		return "its ids cannot be keys, as it reads none"
	case r.Idempotent && r.Verb != Update:
		return "only an update can be idempotent; a create is so by its key"
	case r.By != "" && r.Verb != Update && r.Verb != Delete && r.Verb != Get:
		return "only an update, a delete or a get finds its object `by` a parameter"
	case r.Verb != Create && (r.IDs != IDs{} || r.Shared != nil):
		return "only a create has ids and shared"
	case r.Convert != nil && r.Verb != Create && r.Verb != Update:
		return "only a create or an update can convert"
	}
	return ""
}

const needsEffect = "it needs `effect`, one word for what it makes or reads, such as booking"

// findKinds settles which objects a route acts on. Unless it says, an update such as
// {update: "POST /bookings/{id}/cancel", effect: cancellation} acts on those of the route above its path.
func (r *Route) findKinds(all []*Route) error {
	if r.Verb == Call {
		return nil
	}
	creates := func(kind string) bool {
		return slices.ContainsFunc(all, func(other *Route) bool { return other.Verb == Create && other.Effect == kind })
	}
	if r.Effect == "" || !r.Verb.reads() && !creates(r.Effect) {
		r.Object = cmp.Or(r.Object, r.kindAbove(all))
	}
	r.Object, r.Effect = cmp.Or(r.Object, r.Effect), cmp.Or(r.Effect, r.Object)
	r.Creatable = creates(r.Object)
	// A get with nothing but `respond` gives a fixed answer.
	if r.Effect == "" && (r.Verb != Get || r.Respond == nil && r.Shape == nil) {
		return errors.New(needsEffect)
	}
	return nil
}

// kindAbove is the effect of the create or get route whose path is the longest start of this one's.
func (r *Route) kindAbove(all []*Route) string {
	pathOf := func(r *Route) string { return pathParameter.ReplaceAllString(strings.Fields(r.Name)[1], "{}") + "/" }
	kind, longest := "", 0
	for _, other := range all {
		namesObjects := other.Effect != "" && (other.Verb == Create || other.Verb == Get)
		if namesObjects && strings.HasPrefix(pathOf(r), pathOf(other)) && len(pathOf(other)) > longest {
			kind, longest = other.Effect, len(pathOf(other))
		}
	}
	return kind
}
