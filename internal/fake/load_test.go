package fake_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/retrydrill/retrydrill/internal/fake"
	"github.com/retrydrill/retrydrill/internal/fake/faketest"
	"github.com/retrydrill/retrydrill/internal/history"
)

func TestLoadNamesEachDestination(t *testing.T) {
	dir := t.TempDir()
	text := "\uFEFFKey: {Header: x-token}\r\n\r\nHosts: API.example.com\r\nroutes:\r\n  - {create: post /a, effect: a}\r\n"
	if err := os.WriteFile(filepath.Join(dir, "my api.yaml"), []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	contracts, err := faketest.Load(`[Stripe-V1, my api.yaml, {like: zendesk}, {name: crm}, {routes: [{create: POST /b, effect: booking}]}]`, dir)
	if err != nil {
		t.Fatal(err)
	}
	var names []string
	for _, c := range contracts {
		names = append(names, c.Name())
	}
	faketest.Equal(t, "the names", strings.Join(names, " "), "stripe-v1 my-api zendesk crm booking")
	faketest.Equal(t, "the source", string(contracts[1].Source()), text)
	faketest.Equal(t, "the host", contracts[1].Hosts()[0], "api.example.com")
	faketest.Equal(t, "the key", contracts[1].Facts().Key, "the x-token header")
}

func TestLoadRefusesWithTheLine(t *testing.T) {
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "bad.yaml"), []byte("like: ietf\n\nretension: 1h\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	const create = "routes:\n- {create: POST /a, effect: a}\n"
	for text, want := range map[string]string{
		"strip":                                     `line 1: unknown destination "strip"; did you mean "stripe-v1"?`,
		"[]":                                        "line 1: the list of destinations is empty",
		"- ietf\n- {like: IETF}":                    `line 2: two destinations are called "ietf"`,
		"missing.yaml":                              "line 1: contract file missing.yaml: no such file",
		"bad.yaml":                                  `bad.yaml: line 3: unknown key "retension"; did you mean "retention"?`,
		"name: a\nlike: zendsk":                     `line 2: unknown destination "zendsk"`,
		"name: a b":                                 "line 1: a name becomes part of",
		"hosts: [https://a.example]":                `line 1: "https://a.example" is not a host name`,
		"key: none\nretention: 1h":                  "line 2: this describes keys, but the destination has none",
		"like: whatsapp\nmismatch: 400":             "line 2: this describes keys",
		"name: a\nkey: {header: A, field: b}":       "line 2: key has both",
		"key: Idempotency-Key":                      "line 1: key must be",
		"key: {header: a b}":                        `line 1: "a b" is not a header's name`,
		"key: {field: a..b}":                        `line 1: "a..b" is not a field's path`,
		"key: {max_length: 0}":                      "line 1: max_length must be",
		"key: {methods: [GET]}":                     `line 1: unknown method "GET"`,
		"key: {required: true, from_content: true}": "line 1: a key that is required",
		"scope: endpont":                            "line 1: scope must be",
		"retention: 24":                             `line 1: "24" is not a length of time`,
		"stores: [errors]":                          "line 1: a key that does not store successes",
		"replay: {value: hit}":                      "line 1: a replay's value needs",
		"ids: numbr":                                `line 1: unknown form of id "numbr"; did you mean "number"?`,
		"{key: none, ids: key}":                     "line 1: ids cannot be keys",
		"ids: {digits: 3}":                          "line 1: an id has from 8 to 64 digits",
		"{like: ec2, native: true}":                 "line 1: ec2 has no shapes",
		"optional_prefix: api":                      "line 1: optional_prefix is the start of a path",
		"{like: slack, routes: [{create: POST /a, effect: a, emits: a.made}]}":                     "line 1: the destination sends no events",
		create + "- {list: GET /a, emits: [a.read]}":                                               "line 3: GET /a: only a create, an update or a delete has",
		create + "- {create: POST /b, effect: b, key: ends}":                                       "line 3: POST /b: a key is ended by an update or a delete",
		create + "- {get: GET /a, order: newest}":                                                  "line 3: GET /a: only a list has order",
		create + "- {list: GET /a, page_size: 5, paging: {size: n}}":                               "line 3: GET /a: paging needs the parameter",
		create + "- {list: GET /a, filters: [b]}":                                                  "line 3: filters map parameters",
		create + "- {list: GET /a, filters: {b: {is: above}}}":                                     "line 3: a filter compares a field",
		create + "- {create: POST /b, effect: b, refused: no}":                                     "line 3: POST /b: refused needs a batch",
		create + "- {create: POST /b, effect: b, convert: {a: jsn}}":                               `line 3: unknown conversion "jsn"`,
		create + "- {create: POST /b, effect: b, key: none, ids: key}":                             "line 3: POST /b: its ids cannot be keys",
		create + "- {call: POST /b, respond: '${now.iso}'}":                                        "line 3: there is no ${now.iso}",
		create + "- {list: GET /a, filters: {b: {field: c, is: within}}}":                          "line 3: `is: within` goes with",
		"decline: {status: 201, respond: ok}\nroutes: [{create: POST /a, effect: a, respond: ok}]": "line 2: POST /a: its decline has the status and the body",
		"like: smtp":                                         "line 1: the mail server has no contract",
		"decline: 200":                                       "line 1: a refusal inside a 200 needs a body",
		"decline: {status: 204, respond: no}":                "line 1: a refusal's status",
		"throttle: replay":                                   "line 1: a throttled request is refused before its key is read",
		"throttle: {headers: {Retry After: 1}}":              `line 1: "Retry After" is not a header's name`,
		"errors: {codes: {invalid: bad}}":                    "line 1: errors needs the body of a refusal",
		"errors: {respond: no, statuses: {declined: 200}}":   `line 1: unknown reason "declined"`,
		"server_error: 404":                                  "line 1: a server error leaves the outcome unknown",
		"server_error: 200":                                  "line 1: a refusal inside a 200 needs a body",
		"errors: {respond: no, statuses: {invalid: 500}}":    "line 1: a bad request gets a 4xx",
		"mismatch: 300":                                      "line 1: a refusal's status",
		"in_flight: wait":                                    `line 1: "wait" is not an answer`,
		"decline: 503":                                       "line 1: a decline is a definite refusal",
		"webhooks: yes":                                      `line 1: unknown webhook signature "yes"`,
		create + "lag: 1m":                                   "line 3: no route would lag",
		"routes:\n- {effect: a}":                             "line 2: a route has exactly one of",
		"routes:\n- {create: /a, effect: a}":                 `line 2: "/a" is not a route`,
		"routes:\n- {create: POST /a}":                       "line 2: POST /a: it needs `effect`",
		"routes:\n- {create: GET /a, effect: a}":             "line 2: GET /a: a GET cannot create",
		"routes:\n- {get: GET /a, respond: {}}":              "line 2: no route writes",
		create + "- {update: POST /a/, effect: b}":           "line 3: POST /a is in the contract twice",
		create + "- {list: GET /a, effect: as}":              "line 3: GET /a would never find anything",
		create + "- {get: 'GET /a/{id', effect: a}":          "line 3: GET /a/{id: a path parameter is written",
		create + "- {update: PUT /a/:id, lag: 1m}":           "line 3: PUT /a/{id}: only get and list routes can lag",
		create + "- {get: GET /a/:id, status: 404}":          "line 3: GET /a/{id}: status is that of a success",
		create + "- {get: GET /a/:id, respond: '{{ id }}'}":  "line 3: write ${id} instead",
		create + "- {call: POST /a, when: {b: c}}":           "line 3: POST /a is in the contract twice, and the first takes",
		create + "- {call: POST /b, effect: b}":              "line 3: POST /b: a call has no effect",
		create + "- {call: POST /b, lag: 1m}":                "line 3: POST /b: only get and list routes can lag",
		create + "- {call: POST /b, when: mutation}":         "line 3: when maps parameters to patterns",
		create + "- {call: POST /b, when: {q: '('}}":         "line 3: the pattern for q is not a regular expression",
		create + "- {call: POST /b, when: {q: [a]}}":         "line 3: q must be a single value",
		create + "- {call: POST /b, when: {q.: a}}":          `line 3: "q." is not a parameter's path`,
		create + "- {update: PUT /a, each: items}":           "line 3: PUT /a: only a create can have `each`",
		create + "- {create: PUT /b, effect: b, each: .b}":   "line 3: PUT /b: each is the dotted path",
		"routes:\n- {call: POST /a}":                         "line 2: no route writes",
		create + "objects:\n  b: [{id: 1}]":                  `line 4: unknown kind of object "b"`,
		create + "objects:\n  a: [{n: 1}]":                   "line 4: an object is a map with an id",
		create + "objects:\n  a:\n  - id: 1\n  - id: '1'":    `line 6: two objects have the id "1"`,
		"like: stripe-v1\nobjects:\n  payment: [{id: pi_1}]": "line 3: a payment needs an amount",
	} {
		if _, err := faketest.Load(text, dir); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%s\n got: %v\nwant: %s", text, err, want)
		}
	}
}

func BenchmarkNew(b *testing.B) {
	g := faketest.New(b, "stripe-v1")
	for b.Loop() {
		fake.New(g.Contract, g.Options)
	}
}

func TestRoutesHaveTheNamesOfTheirCalls(t *testing.T) {
	g := faketest.New(t, `{like: whatsapp, routes: [{create: POST /notes, effect: note}, {list: GET /notes}]}`)
	routes := g.Contract.Routes()
	faketest.Equal(t, "routes", len(routes), 4)
	faketest.Equal(t, "the write", routes[2], fake.RouteInfo{Name: g.Do("POST /notes", "").Call().Route, Class: history.Write})
	faketest.Equal(t, "the look-up", routes[3], fake.RouteInfo{Name: g.Do("GET /notes", "").Call().Route, Class: history.Lookup})
}

func TestLoadRefusesWhatIsPastALimit(t *testing.T) {
	numbered := func(heading, line string, n int) string {
		text := []byte(heading)
		for i := range n {
			text = fmt.Appendf(text, line, i)
		}
		return string(text)
	}
	for _, limit := range []struct {
		what, heading, line string
		most                int
	}{
		{"routes", "routes:\n", "- {create: POST /a%d, effect: a}\n", 500},
		{"destinations", "", "- {name: a%d}\n", 50},
		{"objects", "objects:\n order:\n", " - id: %d\n", 5000},
	} {
		if _, err := faketest.Load(numbered(limit.heading, limit.line, limit.most), "."); err != nil {
			t.Error(err)
		}
		want := fmt.Sprintf("there are 20000 %s, and the limit is %d", limit.what, limit.most)
		if _, err := faketest.Load(numbered(limit.heading, limit.line, 20_000), "."); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestTheContractsInTheManualLoad(t *testing.T) {
	page, err := os.ReadFile("../../docs/reference/contracts.md")
	if err != nil {
		t.Fatal(err)
	}
	blocks := strings.Split(string(page), "```yaml\n")[1:]
	faketest.Equal(t, "there are examples", len(blocks) > 0, true)
	for _, block := range blocks {
		text, _, _ := strings.Cut(block, "```")
		if _, err := faketest.Load(strings.TrimPrefix(text, "destination:"), "."); err != nil {
			t.Errorf("%v\n%s", err, text)
		}
	}
}
