package openapi

import (
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"

	"github.com/go-openapi/jsonpointer"

	"github.com/retrydrill/retrydrill/internal/fields"
)

// references knows which of a document's references cannot be followed.
type references struct {
	root fields.Map
	// broken says why for each of them, and spoiled also for those that lead to one.
	broken, spoiled map[string]string
}

// cutBrokenReferences removes each operation that needs a reference which cannot be followed, and then those references.
// The library would refuse the whole document for one of them.
func cutBrokenReferences(root fields.Map) (lost []Lost) {
	r := references{root: root, broken: map[string]string{}}
	holders := holdersIn(root, "$ref", nil)
	r.findBroken(holders)
	if len(r.broken) == 0 {
		return nil
	}
	paths := root.Child("paths")
	for _, path := range slices.Sorted(maps.Keys(paths)) {
		item, _ := fields.AsMap(paths[path])
		if why := r.spoiled[item.Text("$ref")]; why != "" {
			lost = append(lost, Lost{Path: path, Why: why})
			delete(paths, path)
			continue
		}
		for _, method := range methods {
			key := strings.ToLower(method)
			if why := r.whySpoiled([]any{item["parameters"], item[key]}); why != "" && item.Has(key) {
				lost = append(lost, Lost{Method: method, Path: path, Why: why})
				item[key] = fields.Map{lostMark: true}
			}
		}
	}
	for _, holder := range holders {
		if ref := holder.Text("$ref"); r.broken[ref] != "" || r.spoiled[ref] != "" {
			delete(holder, "$ref")
		}
	}
	return lost
}

// lostMark replaces the content of a lost operation, whose method and path still tell what the others do.
const lostMark = "x-retrydrill-lost"

func (r *references) findBroken(holders []fields.Map) {
	usedBy, seen := map[string][]string{}, map[string]bool{}
	var queue []string
	for _, holder := range holders {
		ref := holder.Text("$ref")
		if seen[ref] {
			continue
		}
		seen[ref] = true
		if why := r.whyBroken(ref); why != "" {
			r.broken[ref], queue = fmt.Sprintf("the reference %q %s", ref, why), append(queue, ref)
		}
		for _, used := range neededBy(r.target(ref), false, nil) {
			usedBy[used] = append(usedBy[used], ref)
		}
	}
	r.spoiled = maps.Clone(r.broken)
	for ; len(queue) > 0; queue = queue[1:] {
		for _, user := range usedBy[queue[0]] {
			if r.spoiled[user] == "" {
				r.spoiled[user], queue = r.spoiled[queue[0]], append(queue, user)
			}
		}
	}
}

// whyBroken is empty for a reference that leads to something, or to another that is broken.
func (r *references) whyBroken(ref string) string {
	const longestChain = 100
	switch {
	case !strings.HasPrefix(ref, "#"):
		return "leads out of the file, and retrydrill fetches nothing"
	case r.target(ref) == nil:
		return "leads nowhere"
	}
	for range longestChain {
		target, _ := fields.AsMap(r.target(ref))
		next, refers := target["$ref"].(string)
		if !refers {
			return ""
		}
		ref = next
	}
	return "leads only to other references"
}

// target returns the part of the document that a reference names, or nil.
func (r *references) target(ref string) any {
	fragment, err := url.PathUnescape(strings.TrimPrefix(ref, "#"))
	if err != nil || !strings.HasPrefix(ref, "#/") {
		return nil
	}
	pointer, err := jsonpointer.New(fragment)
	if err != nil {
		return nil
	}
	target, _, err := pointer.Get(map[string]any(r.root))
	if err != nil {
		return nil
	}
	return target
}

func (r *references) whySpoiled(part any) string {
	for _, ref := range neededBy(part, false, nil) {
		if why := r.spoiled[ref]; why != "" {
			return why
		}
	}
	return ""
}

// cutMappings removes the mappings of discriminators. No route needs them, and the library follows them as references.
func cutMappings(root fields.Map) {
	for _, discriminator := range holdersIn(root, "propertyName", nil) {
		delete(discriminator, "mapping")
	}
}

// holdersIn appends every object that has a text under a keyword.
func holdersIn(part any, keyword string, found []fields.Map) []fields.Map {
	inner, _ := part.([]any)
	if object, ok := fields.AsMap(part); ok {
		if _, holds := object[keyword].(string); holds {
			found = append(found, object)
		}
		for _, key := range slices.Sorted(maps.Keys(object)) {
			inner = append(inner, object[key])
		}
	}
	for _, value := range inner {
		found = holdersIn(value, keyword, found)
	}
	return found
}

var (
	// unneeded are the keywords whose values are plain data, or say nothing about a request or its response.
	unneeded = []string{"example", "examples", "default", "enum", "const", "links", "callbacks"}
	// naming are the keywords under which the keys are names, and not keywords.
	naming = []string{"properties", "responses", "headers", "$defs"}
)

// neededBy appends the references that a part of a document needs.
func neededBy(part any, keysAreNames bool, refs []string) []string {
	list, _ := part.([]any)
	for _, value := range list {
		refs = neededBy(value, false, refs)
	}
	object, _ := fields.AsMap(part)
	if ref, refers := object["$ref"].(string); refers {
		refs = append(refs, ref)
	}
	for _, key := range slices.Sorted(maps.Keys(object)) {
		if keysAreNames || !slices.Contains(unneeded, key) && !strings.HasPrefix(key, "x-") {
			refs = neededBy(object[key], !keysAreNames && slices.Contains(naming, key), refs)
		}
	}
	return refs
}
