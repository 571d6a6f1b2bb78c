package fake

import (
	"cmp"
	"errors"
	"maps"
	"net/http"
	"path"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/retrydrill/retrydrill/internal/fields"
	"github.com/retrydrill/retrydrill/internal/yamlfile"
)

// verb says what a contract's own route does.
type verb string

const (
	createVerb verb = "create"
	updateVerb verb = "update"
	deleteVerb verb = "delete"
	getVerb    verb = "get"
	listVerb   verb = "list"
	callVerb   verb = "call"
)

func (v verb) reads() bool { return v == getVerb || v == listVerb }

func (v verb) writes() bool { return !v.reads() && v != callVerb }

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
	Respond  *template `yaml:"respond"`
	Required []string  `yaml:"required"`
	Set      *template `yaml:"set"`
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
	var resources []*resource
	earlier := map[string][]conditions{}
	for _, item := range node.Content {
		r, err := readRoute(item)
		if err != nil {
			return err
		}
		r.name = strings.TrimSuffix(r.name, c.dialect.optionalSuffix)
		shape := pathParameter.ReplaceAllString(r.name, "{}")
		if slices.ContainsFunc(earlier[shape], r.when.includes) {
			return yamlfile.Errorf(item, "%s is in the contract twice, and the first takes every request that this one would; "+
				"give the first a `when` that tells them apart", r.name)
		}
		earlier[shape] = append(earlier[shape], r.when)
		resources = append(resources, r)
	}
	c.routes = slices.Clone(c.routes)
	for i, r := range resources {
		if err := r.findKinds(resources); err != nil {
			return yamlfile.Errorf(node.Content[i], "%s: %w", r.name, err)
		}
		own := r.route()
		// The lag of a provider's search says nothing about a list that a user adds.
		own.lags = own.lags && (c.lag == 0 || given(spec.Lag))
		c.routes = append(c.routes, compiled(own)...)
	}
	for i, r := range resources {
		written := slices.ContainsFunc(c.routes, func(other route) bool { return other.write != nil && other.object == r.Object })
		if r.verb.reads() && r.Respond == nil && !written && !spec.declares(r.Object) {
			return yamlfile.Errorf(node.Content[i], "%s would never find anything: none of these routes makes a %s, and `objects` has none", r.name, r.Object)
		}
	}
	if len(c.Kinds()) == 0 {
		return yamlfile.Errorf(node, "no route writes, so there is nothing to drill; add a create, update or delete route")
	}
	return nil
}

var (
	colonParameter = regexp.MustCompile(`/:(\w+)`)
	kindName       = regexp.MustCompile(`^[\pL\d_-]+$`)
)

func readRoute(node *yaml.Node) (*resource, error) {
	r := &resource{}
	if err := yamlfile.Decode(node, &r.routeSpec); err != nil {
		return nil, err
	}
	verbs := 0
	for v, name := range map[verb]string{createVerb: r.Create, updateVerb: r.Update, deleteVerb: r.Delete, getVerb: r.Get, listVerb: r.List, callVerb: r.Call} {
		if name != "" {
			r.verb, r.name = v, name
			verbs++
		}
	}
	if verbs != 1 {
		return nil, yamlfile.Errorf(node, "a route has exactly one of create, update, delete, get, list and call")
	}
	parts := strings.Fields(r.name)
	if len(parts) != 2 || !strings.HasPrefix(parts[1], "/") {
		return nil, yamlfile.Errorf(node, "%q is not a route; write a method and a path, like POST /v2/bookings", r.name)
	}
	method, err := yamlfile.Choose(parts[0], "method", append([]string{http.MethodGet}, writeMethods...)...)
	if err != nil {
		return nil, yamlfile.Errorf(node, "%w", err)
	}
	// A query in a route only shows how it is called: every list takes filters.
	bare, _, _ := strings.Cut(parts[1], "?")
	r.name = method + " " + colonParameter.ReplaceAllString(path.Clean(bare), "/{$1}")
	r.Effect = cmp.Or(r.Effect, r.Object)
	if given(r.Lag) {
		if r.lag, err = readLag(yamlfile.Resolve(&r.Lag)); err != nil {
			return nil, err
		}
	}
	if given(r.When) {
		if r.when, err = readConditions(yamlfile.Resolve(&r.When)); err != nil {
			return nil, err
		}
	}
	if problem := r.contradiction(); problem != "" {
		return nil, yamlfile.Errorf(node, "%s: %s", r.name, problem)
	}
	return r, nil
}

func readConditions(node *yaml.Node) (conditions, error) {
	if node.Kind != yaml.MappingNode || len(node.Content) == 0 {
		return nil, yamlfile.Errorf(node, `when maps parameters to patterns, like {query: "^mutation"}`)
	}
	var patterns map[string]string
	if err := yamlfile.Decode(node, &patterns); err != nil {
		return nil, err
	}
	when := conditions{}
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
func (r *resource) contradiction() string {
	isObject := func(t *template) bool { _, ok := fields.AsMap(t.value); return ok }
	switch {
	case strings.ContainsAny(pathParameter.ReplaceAllString(r.name, ""), "{}"):
		return "a path parameter is written like {id}"
	case !kindName.MatchString(r.Effect) && (r.Effect != "" || r.verb == createVerb):
		return needsEffect
	case r.verb == callVerb && r.Effect != "":
		return "a call has no effect and no object; write create if it makes something"
	case r.Each != "" && r.verb != createVerb:
		return "only a create can have `each`"
	case r.Each != "" && r.Each != "." && !isPath(r.Each):
		return "each is the dotted path of an array, such as items, or . for the whole body"
	case r.verb.writes() && strings.HasPrefix(r.name, http.MethodGet):
		return "a GET cannot " + string(r.verb)
	case r.Status != 0 && (r.Status < 200 || r.Status > 299):
		return "status is that of a success, from 200 to 299"
	case r.Status == http.StatusNoContent && r.Respond != nil:
		return "a 204 has no body, so it cannot respond"
	case given(r.Lag) && !r.verb.reads():
		return "only get and list routes can lag"
	case r.PageSize != 0 && r.verb != listVerb:
		return "only a list has a page_size"
	case r.PageSize < 0 || r.PageSize > 1000:
		return "page_size must be from 1 to 1000"
	case r.Set != nil && (r.verb != createVerb && r.verb != updateVerb || !isObject(r.Set)):
		return "set is a map of the fields that a create or an update sets"
	}
	return ""
}

const needsEffect = "it needs `effect`, one word for what it makes or reads, such as booking"

// findKinds settles which objects a route acts on. Unless it says, an update such as
// {update: "POST /bookings/{id}/cancel", effect: cancellation} acts on those of the route above its path.
func (r *resource) findKinds(all []*resource) error {
	if r.verb == callVerb {
		return nil
	}
	creates := func(kind string) bool {
		return slices.ContainsFunc(all, func(other *resource) bool { return other.verb == createVerb && other.Effect == kind })
	}
	if r.Effect == "" || !r.verb.reads() && !creates(r.Effect) {
		r.Object = cmp.Or(r.Object, r.kindAbove(all))
	}
	r.Object, r.Effect = cmp.Or(r.Object, r.Effect), cmp.Or(r.Effect, r.Object)
	r.creatable = creates(r.Object)
	// A get with nothing but `respond` gives a fixed answer.
	if r.Effect == "" && (r.verb != getVerb || r.Respond == nil) {
		return errors.New(needsEffect)
	}
	return nil
}

// kindAbove is the effect of the create or get route whose path is the longest start of this one's.
func (r *resource) kindAbove(all []*resource) string {
	pathOf := func(r *resource) string { return pathParameter.ReplaceAllString(strings.Fields(r.name)[1], "{}") + "/" }
	kind, longest := "", 0
	for _, other := range all {
		namesObjects := other.Effect != "" && (other.verb == createVerb || other.verb == getVerb)
		if namesObjects && strings.HasPrefix(pathOf(r), pathOf(other)) && len(pathOf(other)) > longest {
			kind, longest = other.Effect, len(pathOf(other))
		}
	}
	return kind
}
