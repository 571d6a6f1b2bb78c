package openapi

import (
	"cmp"
	"fmt"
	"maps"
	"net/http"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/getkin/kin-openapi/openapi3"
)

// maxRoutes keeps the matching of a request quick.
const maxRoutes = 3000

var methods = []string{http.MethodPost, http.MethodGet, http.MethodPut, http.MethodPatch, http.MethodDelete}

// Route is one operation under one base path.
type Route struct {
	Method, Path string
	Meaning
	Required []string
	// Status is 0 if the file names no status of a success.
	Status int
	// Shape is nil if the success has no JSON schema.
	Shape *Shape
}

func (api *API) addRoutes(paths *openapi3.Paths, servers []server) error {
	items := paths.Map()
	for name, item := range items {
		if !strings.HasPrefix(name, "/") || strings.ContainsAny(parameter.ReplaceAllString(name, ""), "{} \t\r\n") {
			return fmt.Errorf("%q is not a path; write it like /orders/{id}", name)
		}
		if item == nil {
			delete(items, name)
		}
	}
	layout := layoutOf(items)
	for _, name := range slices.Sorted(maps.Keys(items)) {
		ofPath, err := readServers(items[name].Servers, servers)
		if err != nil {
			return err
		}
		for _, method := range methods {
			op := items[name].GetOperation(method)
			if op == nil || op.Extensions[lostMark] != nil {
				continue
			}
			own, err := readServers(*cmp.Or(op.Servers, new(openapi3.Servers)), ofPath)
			if err != nil {
				return err
			}
			api.addUnder(own, routeOf(method, name, items[name], layout))
		}
		if len(api.Routes) > maxRoutes {
			return fmt.Errorf("it has more than the limit of %d routes; keep only the paths that the target calls", maxRoutes)
		}
	}
	return nil
}

// addUnder adds a route under the base path of each server.
func (api *API) addUnder(servers []server, r Route) {
	var bases []string
	for _, s := range servers {
		if s.host != "" && !slices.Contains(api.Hosts, s.host) {
			api.Hosts = append(api.Hosts, s.host)
		}
		if !slices.Contains(bases, s.base) {
			based := r
			based.Path = path.Clean(s.base + r.Path)
			api.Routes, bases = append(api.Routes, based), append(bases, s.base)
		}
	}
}

func routeOf(method, name string, item *openapi3.PathItem, l layout) Route {
	op := item.GetOperation(method)
	r := Route{Method: method, Path: barePath(name), Meaning: l.meaningOf(method, name)}
	r.Required = requiredBy(item, op, r.Verb == Create)
	var success *openapi3.SchemaRef
	if r.Status, success = successOf(op); success != nil && r.Status != http.StatusNoContent {
		r.Shape = &Shape{schema: success, kind: r.Object, idParameter: l.idParameters[r.Object]}
	}
	if r.Verb == List && r.Shape != nil && !r.Shape.lists() {
		r.Meaning, r.Shape = Meaning{Verb: Get}, &Shape{schema: success}
	}
	return r
}

// barePath drops what some files add to a path to tell two operations apart.
func barePath(name string) string {
	name, _, _ = strings.Cut(name, "#")
	name, _, _ = strings.Cut(name, "?")
	return name
}

// successOf returns the lowest status of a success, and the schema of its JSON.
func successOf(op *openapi3.Operation) (int, *openapi3.SchemaRef) {
	if op.Responses == nil {
		return 0, nil
	}
	responses := op.Responses.Map()
	for _, code := range slices.Sorted(maps.Keys(responses)) {
		// The default is most often an error, unless it is the only response.
		isSuccess := len(code) == 3 && code[0] == '2' || code == "default" && len(responses) == 1
		if response := responses[code]; isSuccess && response != nil && response.Value != nil {
			status, _ := strconv.Atoi(code) // 2XX gives 0
			return status, schemaFor(response.Value.Content, "application/json", "json", "*/*")
		}
	}
	return 0, nil
}

// schemaFor returns the schema of the first media type that holds one of some words.
func schemaFor(content openapi3.Content, words ...string) *openapi3.SchemaRef {
	for _, word := range words {
		for _, name := range slices.Sorted(maps.Keys(content)) {
			if media := content[name]; media != nil && strings.Contains(name, word) {
				return media.Schema
			}
		}
	}
	return nil
}

// requiredBy lists the query parameters and the fields of the body that every request must have.
func requiredBy(item *openapi3.PathItem, op *openapi3.Operation, needsBody bool) []string {
	required := map[string]bool{}
	for _, p := range slices.Concat(item.Parameters, op.Parameters) {
		if p != nil && p.Value != nil && p.Value.In == openapi3.ParameterInQuery {
			// An object or a list may be sent under other names than its own.
			required[p.Value.Name] = p.Value.Required && merge(p.Value.Schema, nil).isScalar()
		}
	}
	if body := op.RequestBody; body != nil && body.Value != nil && (needsBody || body.Value.Required) {
		schema := merge(schemaFor(body.Value.Content, "json", "form"), nil)
		for _, name := range schema.Required {
			field := merge(schema.Properties[name], firstOf)
			required[name] = required[name] || !field.ReadOnly && !field.Nullable
		}
	}
	maps.DeleteFunc(required, func(_ string, is bool) bool { return !is })
	return slices.Sorted(maps.Keys(required))
}
