package contract

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"

	"github.com/retrydrill/retrydrill/internal/fields"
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
}

// addRoutes reads the spec's `routes`.
func (c *Contract) addRoutes(node *yaml.Node, spec *contractSpec) error {
	if node.Kind != yaml.SequenceNode || len(node.Content) == 0 {
		return yamlfile.Errorf(node, "routes must be a list such as [{create: POST /orders, effect: order}]")
	}
	if len(node.Content) > maxRoutes {
		return yamlfile.Errorf(node, "there are %d routes, and the limit is %d; keep those that the target calls", len(node.Content), maxRoutes)
	}
	routes, err := readRoutes(node.Content, c.provider.OptionalSuffix)
	if err != nil {
		return err
	}
	c.Routes = slices.Clone(c.Routes)
	for i, r := range routes {
		if err := r.findKinds(routes); err != nil {
			return yamlfile.Errorf(node.Content[i], "%s: %w", r.Name, err)
		}
		// The lag of a provider's search says nothing about a list that a user adds.
		r.sharesLag = r.sharesLag && (c.Lag == 0 || given(spec.Lag))
		c.Routes = append(c.Routes, *r)
	}
	for i, r := range routes {
		written := slices.ContainsFunc(c.Routes, func(other Route) bool { return other.writes() && other.Object == r.Object })
		if r.Verb.reads() && r.Respond == nil && !written && !spec.declares(r.Object) {
			return yamlfile.Errorf(node.Content[i], "%s would never find anything: none of these routes makes a %s, and `objects` has none", r.Name, r.Object)
		}
	}
	if !c.provider.Writes && !slices.ContainsFunc(c.Routes, Route.writes) {
		return yamlfile.Errorf(node, "no route writes, so there is nothing to drill; add a create, update or delete route")
	}
	return nil
}

// readRoutes refuses a route that no request could reach.
func readRoutes(items []*yaml.Node, optionalSuffix string) ([]*Route, error) {
	var routes []*Route
	earlier := map[string][]Conditions{}
	for _, item := range items {
		r, err := readRoute(item)
		if err != nil {
			return nil, err
		}
		r.Name = strings.TrimSuffix(r.Name, optionalSuffix)
		shape := pathParameter.ReplaceAllString(r.Name, "{}")
		if slices.ContainsFunc(earlier[shape], r.When.includes) {
			return nil, yamlfile.Errorf(item, "%s is in the contract twice, and the first takes every request that this one would; "+
				"give the first a `when` that tells them apart", r.Name)
		}
		earlier[shape] = append(earlier[shape], r.When)
		routes = append(routes, r)
	}
	return routes, nil
}

var (
	colonParameter = regexp.MustCompile(`/:(\w+)`)
	kindName       = regexp.MustCompile(`^[\pL\d_-]+$`)
)

func readRoute(node *yaml.Node) (*Route, error) {
	var spec routeSpec
	if err := yamlfile.Decode(node, &spec); err != nil {
		return nil, err
	}
	r := &Route{
		Effect: cmp.Or(spec.Effect, spec.Object), Object: spec.Object, Each: spec.Each, Required: spec.Required,
		Set: spec.Set, Respond: spec.Respond, Status: spec.Status, PageSize: spec.PageSize,
	}
	var err error
	if r.Verb, r.Name, err = spec.verbAndName(); err != nil {
		return nil, yamlfile.Errorf(node, "%w", err)
	}
	switch {
	case !given(spec.Lag):
		r.sharesLag = r.Verb == List
	case !r.Verb.reads():
		return nil, yamlfile.Errorf(node, "%s: only get and list routes can lag", r.Name)
	default:
		if r.ownLag, err = readLag(yamlfile.Resolve(&spec.Lag)); err != nil {
			return nil, err
		}
	}
	if given(spec.When) {
		if r.When, err = readConditions(yamlfile.Resolve(&spec.When)); err != nil {
			return nil, err
		}
	}
	if problem := r.contradiction(); problem != "" {
		return nil, yamlfile.Errorf(node, "%s: %s", r.Name, problem)
	}
	return r, nil
}

// verbAndName gives the name in one spelling: an upper-case method, a clean path, and parameters in braces.
func (s *routeSpec) verbAndName() (Verb, string, error) {
	written := map[Verb]string{Create: s.Create, Update: s.Update, Delete: s.Delete, Get: s.Get, List: s.List, Call: s.Call}
	maps.DeleteFunc(written, func(_ Verb, name string) bool { return name == "" })
	if len(written) != 1 {
		return "", "", errors.New("a route has exactly one of create, update, delete, get, list and call")
	}
	v := slices.Collect(maps.Keys(written))[0]
	parts := strings.Fields(written[v])
	if len(parts) != 2 || !strings.HasPrefix(parts[1], "/") || !utf8.ValidString(parts[1]) {
		return "", "", fmt.Errorf("%q is not a route; write a method and a path, like POST /v2/bookings", written[v])
	}
	method, err := yamlfile.Choose(parts[0], "method", append([]string{http.MethodGet}, writeMethods...)...)
	if err != nil {
		return "", "", err
	}
	// A query in a route only shows how it is called: every list takes filters.
	bare, _, _ := strings.Cut(parts[1], "?")
	return v, method + " " + colonParameter.ReplaceAllString(path.Clean(bare), "/{$1}"), nil
}

func readConditions(node *yaml.Node) (Conditions, error) {
	if node.Kind != yaml.MappingNode || len(node.Content) == 0 {
		return nil, yamlfile.Errorf(node, `when maps parameters to patterns, like {query: "^mutation"}`)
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
	isObject := func(t *Template) bool { _, ok := fields.AsMap(t.value); return ok }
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
	case r.writes() && strings.HasPrefix(r.Name, http.MethodGet):
		return "a GET cannot " + string(r.Verb)
	case r.Status != 0 && (r.Status < 200 || r.Status > 299):
		return "status is that of a success, from 200 to 299"
	case r.Status == http.StatusNoContent && r.Respond != nil:
		return "a 204 has no body, so it cannot respond"
	case r.PageSize != 0 && r.Verb != List:
		return "only a list has a page_size"
	case r.PageSize < 0 || r.PageSize > 1000:
		return "page_size must be from 1 to 1000"
	case r.Set != nil && (r.Verb != Create && r.Verb != Update || !isObject(r.Set)):
		return "set is a map of the fields that a create or an update sets"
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
	if r.Effect == "" && (r.Verb != Get || r.Respond == nil) {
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
