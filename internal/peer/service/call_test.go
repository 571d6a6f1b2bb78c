package service

import (
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/retrydrill/retrydrill/internal/history"
)

func TestReadCall(t *testing.T) {
	operations := []history.Operation{{ID: "op-abc"}}
	for _, row := range []struct {
		method, path, body, route, key string
		class                          history.Class
	}{
		{"GET", "/entries/op-abc", "", "GET /entries/{id}", "", history.Lookup},
		{"POST", "/v2/createOrder", `{"amount": 5}`, "POST /v2/createOrder", "", history.Write},
		{"PUT", "/orders/17/lines/3", `{"idempotency_key": "k"}`, "PUT /orders/{id}/lines/{id2}", "k", history.Write},
	} {
		call := readCall(httptest.NewRequest(row.method, row.path, nil), []byte(row.body), operations)
		if call.Route != row.route || call.Key != row.key || call.Class != row.class {
			t.Errorf("%s %s: got %q with the key %q as a %s", row.method, row.path, call.Route, call.Key, call.Class)
		}
	}
}

func FuzzWithoutIDs(f *testing.F) {
	f.Add("/v1/orders/17/refunds")
	f.Fuzz(func(t *testing.T, path string) {
		if route, _ := withoutIDs(path, nil); strings.Count(route, "/") != strings.Count(path, "/") {
			t.Errorf("%q became %q, which has other segments", path, route)
		}
	})
}
