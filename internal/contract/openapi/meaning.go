package openapi

import (
	"cmp"
	"maps"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"github.com/getkin/kin-openapi/openapi3"
)

// Verb says what a route does, in the words of a contract.
type Verb string

// The verbs.
const (
	Create Verb = "create"
	Update Verb = "update"
	Delete Verb = "delete"
	Get    Verb = "get"
	List   Verb = "list"
	Call   Verb = "call"
)

// Meaning is what a method and a path say that a route does. A Get without an Object gives a fixed answer.
type Meaning struct {
	Verb           Verb
	Effect, Object string
}

var (
	parameter = regexp.MustCompile(`\{([^{}/]+)\}`)
	// asking matches the last word of a POST that only asks something.
	asking = regexp.MustCompile(`^(search|query|lookup|token|access_token|login|auth|authenticate|validate|preview|estimate|calculate)$`)
)

// address is what a path names.
type address struct {
	// word is the last literal segment, and kind its singular.
	word, kind string
	// id is the parameter that ends the path, if one does.
	id string
	// owner is the kind of the object that the path names just before its last word, as in /orders/{id}/cancel.
	owner string
}

func addressOf(path string) (a address) {
	a.kind = "object"
	for _, segment := range strings.FieldsFunc(barePath(path), func(c rune) bool { return c == '/' || c == ':' }) {
		if match := parameter.FindStringSubmatch(segment); match != nil {
			a.id, a.owner = match[1], ""
		} else if word := snakeCase(strings.TrimSuffix(segment, ".json")); word != "" {
			next := address{word: word, kind: singular(word)}
			if a.id != "" {
				next.owner = a.kind
			}
			a = next
		}
	}
	return a
}

// layout is what a file's paths say together about each kind.
type layout struct {
	idParameters map[string]string
	posted, put  map[string]bool
}

func layoutOf(items map[string]*openapi3.PathItem) layout {
	l := layout{idParameters: map[string]string{}, posted: map[string]bool{}, put: map[string]bool{}}
	names := slices.Sorted(maps.Keys(items))
	for _, name := range names {
		if a := addressOf(name); a.id != "" {
			l.idParameters[a.kind] = cmp.Or(l.idParameters[a.kind], a.id)
			l.put[a.kind] = l.put[a.kind] || items[name].Put != nil
		}
	}
	for _, name := range names {
		if m := l.meaningOf(http.MethodPost, name); m.Verb == Create && items[name].Post != nil {
			l.posted[m.Object] = true
		}
	}
	return l
}

func (l layout) meaningOf(method, path string) Meaning {
	a := addressOf(path)
	// A part of an object, such as /orders/{id}/address, is no collection.
	isPart := a.owner != "" && a.word == a.kind && l.idParameters[a.kind] == ""
	object := a.kind
	if isPart {
		object = a.owner + "_" + a.word
	}
	switch {
	case method == http.MethodGet && (isPart || !l.posted[object] && !l.put[object]):
		return Meaning{Verb: Get}
	case method == http.MethodGet && a.id == "":
		return Meaning{List, object, object}
	case method == http.MethodGet:
		return Meaning{Get, object, object}
	case method == http.MethodDelete:
		return Meaning{Delete, object + "_deletion", object}
	case method == http.MethodPut && strings.HasSuffix(path, "}") && !l.posted[object]:
		return Meaning{Create, object, object}
	case method != http.MethodPost || a.id != "" && a.word != "":
		return Meaning{Update, object + "_update", object}
	case asking.MatchString(a.word):
		return Meaning{Verb: Call}
	case isPart:
		return Meaning{Update, object, a.owner}
	}
	return Meaning{Create, object, object}
}
