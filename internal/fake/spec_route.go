package fake

import (
	"cmp"
	"net/http"
	"path"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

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
)

func (v verb) reads() bool { return v == getVerb || v == listVerb }

type routeSpec struct {
	Create   string    `yaml:"create"`
	Update   string    `yaml:"update"`
	Delete   string    `yaml:"delete"`
	Get      string    `yaml:"get"`
	List     string    `yaml:"list"`
	Effect   string    `yaml:"effect"`
	Object   string    `yaml:"object"`
	Status   int       `yaml:"status"`
	Respond  *template `yaml:"respond"`
	Required []string  `yaml:"required"`
	Set      *template `yaml:"set"`
	Lag      yaml.Node `yaml:"lag"`
	PageSize int       `yaml:"page_size"`
}

func (c *Contract) addRoutes(node *yaml.Node) error {
	if node.Kind != yaml.SequenceNode || len(node.Content) == 0 {
		return yamlfile.Errorf(node, "routes must be a list such as [{create: POST /orders, effect: order}]")
	}
	var resources []*resource
	for _, item := range node.Content {
		r, err := readRoute(item)
		if err != nil {
			return err
		}
		shape := func(r *resource) string { return pathParameter.ReplaceAllString(r.name, "{}") }
		if slices.ContainsFunc(resources, func(other *resource) bool { return shape(other) == shape(r) }) {
			return yamlfile.Errorf(item, "%s is in the contract twice", r.name)
		}
		resources = append(resources, r)
	}
	c.routes = slices.Clone(c.routes)
	for _, r := range resources {
		r.findObjectKind(resources)
		c.routes = append(c.routes, compiled(r.route())...)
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
	for v, name := range map[verb]string{createVerb: r.Create, updateVerb: r.Update, deleteVerb: r.Delete, getVerb: r.Get, listVerb: r.List} {
		if name != "" {
			r.verb, r.name = v, name
			verbs++
		}
	}
	if verbs != 1 {
		return nil, yamlfile.Errorf(node, "a route has exactly one of create, update, delete, get and list")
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
	if problem := r.contradiction(); problem != "" {
		return nil, yamlfile.Errorf(node, "%s: %s", r.name, problem)
	}
	return r, nil
}

// contradiction says what is wrong with a route, if anything.
func (r *resource) contradiction() string {
	isObject := func(t *template) bool { _, ok := asFields(t.value); return ok }
	switch {
	case strings.ContainsAny(pathParameter.ReplaceAllString(r.name, ""), "{}"):
		return "a path parameter is written like {id}"
	case !kindName.MatchString(r.Effect):
		return "it needs `effect`, one word for what it makes or reads, such as booking"
	case !r.verb.reads() && strings.HasPrefix(r.name, http.MethodGet):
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

// findObjectKind settles which objects a route acts on. Unless it says, an update such as
// {update: "POST /bookings/{id}/cancel", effect: cancellation} acts on what the route above its path creates.
func (r *resource) findObjectKind(all []*resource) {
	r.Object = cmp.Or(r.Object, r.createdAbove(all), r.Effect)
}

func (r *resource) createdAbove(all []*resource) string {
	pathOf := func(r *resource) string { return pathParameter.ReplaceAllString(strings.Fields(r.name)[1], "{}") + "/" }
	kind, longest := "", 0
	for _, other := range all {
		switch {
		case other.verb != createVerb:
		case other.Effect == r.Effect:
			return r.Effect
		case !r.verb.reads() && strings.HasPrefix(pathOf(r), pathOf(other)) && len(pathOf(other)) > longest:
			kind, longest = other.Effect, len(pathOf(other))
		}
	}
	return kind
}
