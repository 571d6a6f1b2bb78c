package contract

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/retrydrill/retrydrill/internal/contract/openapi"
	"github.com/retrydrill/retrydrill/internal/yamlfile"
)

// OpenAPI is what a contract keeps of its OpenAPI file, beside the routes and the hosts.
type OpenAPI struct {
	// File is its path as the contract spells it.
	File     string
	Digest   []byte
	Lost     []openapi.Lost
	basePath string
}

// addOpenAPI adds the hosts and the routes of the spec's `openapi`, but none that the destination has already.
func (c *Contract) addOpenAPI(node *yaml.Node, spec *contractSpec) error {
	path := node.Value
	switch {
	case node.Kind != yaml.ScalarNode || path == "":
		return yamlfile.Errorf(node, "openapi is the path of a file, like openapi: carrier.yaml")
	case strings.Contains(path, "://"):
		return yamlfile.Errorf(node, "openapi is the path of a file, and retrydrill fetches nothing; download %s, and name the copy", path)
	case !filepath.IsAbs(path):
		path = filepath.Join(spec.dir, path)
	}
	api, err := openapi.Read(path)
	if err != nil {
		return yamlfile.Errorf(node, "OpenAPI file %s: %w", node.Value, err)
	}
	c.OpenAPI = OpenAPI{File: node.Value, Digest: api.Digest, Lost: api.Lost, basePath: api.BasePath}
	c.OptionalPrefix = cmp.Or(c.OptionalPrefix, api.BasePath)
	if !given(spec.Hosts) {
		c.Hosts = union(slices.Clone(c.Hosts), api.Hosts)
	}
	taken := map[string]bool{}
	for _, name := range c.provider.Routes {
		taken[outline(name)] = true
	}
	for _, r := range c.Routes {
		taken[outline(r.Name)] = true
	}
	for _, described := range api.Routes {
		if r := c.routeFrom(described); !taken[outline(r.Name)] {
			c.Routes, taken[outline(r.Name)] = append(c.Routes, r), true
		}
	}
	c.findCreatable()
	if !given(spec.Routes) && !c.provider.Writes && !slices.ContainsFunc(c.Routes, Route.writes) {
		return yamlfile.Errorf(node, "OpenAPI file %s has no route that writes, so there is nothing to drill. %s", node.Value,
			cmp.Or(strings.Join(c.OpenAPI.Notes(), " "), "Add one under `routes`."))
	}
	return nil
}

func (c *Contract) routeFrom(described openapi.Route) Route {
	r := Route{
		Verb: Verb(described.Verb), Name: strings.TrimSuffix(described.Method+" "+described.Path, c.provider.OptionalSuffix),
		Effect: described.Effect, Object: described.Object, Required: described.Required, Status: described.Status, Shape: described.Shape,
		Inherited: true, imported: true, sharesLag: described.Verb == openapi.List && c.Lag == 0,
	}
	if r.Verb != Create || r.Shape == nil || c.IDs != (IDs{}) {
		return r
	}
	switch id := r.Shape.ID(); {
	case id.Number:
		r.IDs.Form = Number
	case id.UUID:
		r.IDs.Form = UUID
	case id.MaxLength > 0 && id.MaxLength <= len(r.Object)+16:
		r.IDs = IDs{Form: Prefixed, Digits: min(max(id.MaxLength, 8), 16)}
	}
	return r
}

// outline is a route's name without the names of its parameters.
func outline(name string) string { return pathParameter.ReplaceAllString(name, "{}") }

// replaceImported lets written routes take the place of the OpenAPI file's. They may leave out its base path.
func (c *Contract) replaceImported(written []*Route) {
	for _, r := range written {
		based := strings.Replace(r.Name, " ", " "+c.OpenAPI.basePath, 1)
		if c.importedAt(r.Name) < 0 && c.importedAt(based) >= 0 {
			r.Name = based
		}
		if i := c.importedAt(r.Name); i >= 0 {
			c.succeed(r, c.Routes[i])
		}
		c.OpenAPI.Lost = slices.DeleteFunc(slices.Clone(c.OpenAPI.Lost), func(l openapi.Lost) bool {
			name := outline(l.Method + " " + l.Path)
			return name == outline(r.Name) || name == outline(based)
		})
	}
	for _, r := range written {
		if i := c.importedAt(r.Name); i >= 0 && len(r.When) == 0 {
			c.Routes = slices.Delete(c.Routes, i, i+1)
		}
	}
}

func (c *Contract) importedAt(name string) int {
	wanted := outline(name)
	return slices.IndexFunc(c.Routes, func(r Route) bool { return r.imported && outline(r.Name) == wanted })
}

// succeed gives a written route the answer of the one that it replaces, unless it has its own.
// The file's other routes then act on the objects that it makes.
func (c *Contract) succeed(r *Route, old Route) {
	if r.Respond == nil && r.Item == nil && r.Each == "" && r.PageSize == 0 && (r.Verb == List) == (old.Verb == List) {
		r.Shape, r.Status = old.Shape, cmp.Or(r.Status, old.Status)
	}
	if r.Verb != Create || old.Verb != Create {
		return
	}
	r.IDs = cmp.Or(r.IDs, old.IDs)
	for i := range c.Routes {
		if other := &c.Routes[i]; other.imported && other.Object == old.Object && len(r.When) == 0 {
			other.Object = cmp.Or(r.Object, r.Effect)
			if other.Effect == old.Effect {
				other.Effect = r.Effect
			}
		}
	}
}

// findCreatable marks the imported routes that act on objects which some route creates.
func (c *Contract) findCreatable() {
	created := map[string]bool{}
	for _, r := range c.Routes {
		created[r.Object] = created[r.Object] || r.Verb == Create
	}
	for i := range c.Routes {
		if r := &c.Routes[i]; r.imported {
			r.Creatable = created[r.Object]
		}
	}
}

// Notes has a sentence for each reference that costs the file some routes.
func (o OpenAPI) Notes() (notes []string) {
	const mostNamed = 5
	var reasons []string
	lost := map[string][]string{}
	for _, l := range o.Lost {
		reasons, lost[l.Why] = union(reasons, []string{l.Why}), append(lost[l.Why], strings.TrimSpace(l.Method+" "+l.Path))
	}
	for _, why := range reasons[:min(len(reasons), mostNamed)] {
		names := strings.Join(lost[why][:min(len(lost[why]), mostNamed)], ", ")
		if more := len(lost[why]) - mostNamed; more > 0 {
			names += fmt.Sprintf(" and %d more", more)
		}
		notes = append(notes, fmt.Sprintf("%s gives no route for %s, because %s. Fix the reference, or write what the target calls under `routes`.", o.File, names, why))
	}
	if more := len(reasons) - mostNamed; more > 0 {
		notes = append(notes, fmt.Sprintf("%s loses further routes to other references that cannot be followed (%d).", o.File, more))
	}
	return notes
}

// WhyLost says why the file gives no route for a method and a path. It is empty unless a reference is the cause.
func (o OpenAPI) WhyLost(method, path string) string {
	for _, l := range o.Lost {
		pattern := Pattern(l.Path)
		if cmp.Or(l.Method, method) == method && (pattern.MatchString(path) || pattern.MatchString(o.basePath+path)) {
			return l.Why
		}
	}
	return ""
}
