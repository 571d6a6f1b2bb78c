package service

import (
	"cmp"
	"fmt"
	"maps"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"github.com/retrydrill/retrydrill/internal/content"
	"github.com/retrydrill/retrydrill/internal/fake"
	"github.com/retrydrill/retrydrill/internal/fake/provider"
	"github.com/retrydrill/retrydrill/internal/fields"
	"github.com/retrydrill/retrydrill/internal/history"
)

// readCall describes a request without a contract to go by. It refuses nothing: that is up to the server.
func readCall(from *http.Request, body []byte, operations []history.Operation) history.Call {
	path, ids := withoutIDs(from.URL.Path, operations)
	call := history.Call{
		Class: history.Lookup, Route: from.Method + " " + path,
		Method: from.Method, URL: from.URL.RequestURI(), Header: joined(from.Header), Body: string(body),
	}
	if from.Method == http.MethodGet || from.Method == http.MethodHead {
		return call
	}
	r := &provider.Request{Header: from.Header, Query: from.URL.Query(), Body: body, Fields: fields.Map{}, PathParams: ids}
	_ = provider.DecodeAny(r) // a body that cannot be read has no parameters
	call.Class = history.Write
	call.Params, _ = r.Parameters().Flatten()
	// A key among the parameters is taken out, so that a new one shows as a changed key and not as changed parameters.
	field := keyName(call.Params)
	call.Key = cmp.Or(call.Header[keyName(call.Header)], call.Params[field])
	delete(call.Params, field)
	return call
}

// keyName returns the first name that looks like that of an idempotency key, or nothing.
func keyName(values map[string]string) string {
	for _, name := range slices.Sorted(maps.Keys(values)) {
		if fake.LooksLikeKey(name) {
			return name
		}
	}
	return ""
}

var (
	version = regexp.MustCompile(`^v\d{1,2}([a-z.]+\d*)?$`)
	// idLike also takes letters whose case changes more often than in a name such as createOrder.
	idLike = regexp.MustCompile(`[\d@ ]|[a-z][A-Z]{2}[a-z]|[A-Z][a-z][A-Z].*[A-Z]`)
)

// withoutIDs gives a path the form that it has in every trial, "/orders/{id}/refunds", and returns the values that it took out.
func withoutIDs(path string, operations []history.Operation) (route string, ids map[string]string) {
	segments, values, ids := strings.Split(path, "/"), content.AllValuesOf(operations...), map[string]string{}
	for i, segment := range segments {
		if version.MatchString(segment) || (!idLike.MatchString(segment) && len(values.In(segment)) == 0) {
			continue
		}
		name := "id"
		if len(ids) > 0 {
			name = fmt.Sprint("id", len(ids)+1)
		}
		ids[name], segments[i] = segment, "{"+name+"}"
	}
	return strings.Join(segments, "/"), ids
}

func joined(header http.Header) map[string]string {
	lines := map[string]string{}
	for name, values := range header {
		lines[name] = strings.Join(values, ", ")
	}
	return lines
}
