package openapi

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/retrydrill/retrydrill/internal/fields"
)

const head = "openapi: 3.1.0\n"

func parse(t *testing.T, text string) *API {
	t.Helper()
	api, err := Parse([]byte(text))
	if err != nil {
		t.Fatalf("%v\n%s", err, text)
	}
	return api
}

func names(api *API) (all []string) {
	for _, r := range api.Routes {
		all = append(all, r.Method+" "+r.Path)
	}
	return all
}

// answering is an operation whose success has a schema.
func answering(schema string) string {
	return "{responses: {200: {description: ok, content: {application/json: {schema: " + schema + "}}}}}"
}

func TestAMethodAndAPathSayWhatARouteDoes(t *testing.T) {
	want := map[string]string{
		"POST /paymentLinks": "create payment_link", "GET /paymentLinks": "list payment_link", "GET /paymentLinks/{id}": "get payment_link",
		"PUT /paymentLinks/{id}": "update payment_link_update", "DELETE /paymentLinks/{id}": "delete payment_link_deletion",
		"POST /paymentLinks/{id}/expire": "update payment_link_expire", "POST /paymentLinks/{id}:send": "update payment_link_send",
		"POST /users/{id}/addresses": "create address", "POST /deliveries": "create delivery", "POST /batches": "create batch",
		"POST /statuses": "create status", "POST /warehouses": "create warehouse", "POST /Accounts/{sid}/Messages.json": "create message",
		"PUT /files/{name}": "create file", "POST /oauth/token": "call ", "POST /tokens": "create token", "GET /countries/{code}": "get ",
	}
	operations, text := map[string]string{}, head+"paths:\n"
	for name := range want {
		method, path, _ := strings.Cut(name, " ")
		operations[path] += strings.ToLower(method) + ": {}, "
	}
	for path, all := range operations {
		text += fmt.Sprintf("  %q: {%s}\n", path, all)
	}
	got := map[string]string{}
	for _, r := range parse(t, text).Routes {
		got[r.Method+" "+r.Path] = string(r.Verb) + " " + r.Effect
	}
	NewWithT(t).Expect(got).To(Equal(want))
}

func TestServersGiveHostsAndBasePaths(t *testing.T) {
	g, api := NewWithT(t), parse(t, head+`servers:
  - {url: "https://{region}.Shop.test:8443/{v}/", variables: {region: {default: eu, enum: [eu, us]}, v: {default: v2}}}
  - url: http://localhost:8080/v2
  - url: sandbox.shop.test/test
paths:
  /orders: {post: {}}
  /files: {post: {servers: [{url: "https://files.shop.test"}]}}`)
	g.Expect(api.Hosts).To(ConsistOf("eu.shop.test", "us.shop.test", "sandbox.shop.test", "files.shop.test"))
	g.Expect(names(api)).To(ConsistOf("POST /v2/orders", "POST /test/orders", "POST /files"))
}

func TestABrokenReferenceLosesOnlyItsRoutes(t *testing.T) {
	g, api := NewWithT(t), parse(t, head+`paths:
  /direct: {post: `+answering(`{$ref: "#/components/schemas/Missing"}`)+`, get: {}}
  /deep: {post: `+answering(`{$ref: "#/components/schemas/Outer"}`)+`}
  /circle: {post: `+answering(`{$ref: "#/components/schemas/Circle"}`)+`}
  /shared: {parameters: [{$ref: "#/components/parameters/Missing"}], post: {}}
  /whole: {$ref: "#/nothing"}
  /sound: {post: `+answering(`{$ref: "#/components/schemas/a~1b"}`)+`}
components:
  schemas:
    Outer: {properties: {self: {$ref: "#/components/schemas/Outer"}, default: {$ref: "#/components/schemas/Missing"}}}
    Circle: {$ref: "#/components/schemas/Circle"}
    Unused: {$ref: "#/components/schemas/Missing"}
    a/b: {type: object, example: {$ref: "#/data"}}`)
	g.Expect(names(api)).To(ConsistOf("GET /direct", "POST /sound"))
	const missing = `the reference "#/components/schemas/Missing" leads nowhere`
	g.Expect(api.Lost).To(ConsistOf(
		Lost{"POST", "/direct", missing}, Lost{"POST", "/deep", missing},
		Lost{"POST", "/circle", `the reference "#/components/schemas/Circle" leads only to other references`},
		Lost{"POST", "/shared", `the reference "#/components/parameters/Missing" leads nowhere`},
		Lost{"", "/whole", `the reference "#/nothing" leads nowhere`},
	))
}

func TestNoReferenceIsFetched(t *testing.T) {
	g := NewWithT(t)
	var requests atomic.Int64
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		requests.Add(1)
		fmt.Fprint(w, `{"type": "object"}`)
	}))
	defer server.Close()
	t.Chdir(t.TempDir())
	g.Expect(os.WriteFile("other.json", []byte(`{"type": "object"}`), 0o600)).To(Succeed())
	absolute, err := filepath.Abs("other.json")
	g.Expect(err).NotTo(HaveOccurred())
	for _, ref := range []string{server.URL + "/other.json", "other.json", absolute, "file://" + absolute} {
		api := parse(t, head+"paths:\n  /a: {post: "+answering(fmt.Sprintf("{$ref: %q}", ref))+"}\n  /b: {post: "+
			answering(fmt.Sprintf("{oneOf: [{type: object}], discriminator: {propertyName: kind, mapping: {a: %q}}}", ref))+"}")
		g.Expect(names(api)).To(ConsistOf("POST /b"))
		g.Expect(api.Lost).To(ConsistOf(HaveField("Why", ContainSubstring("leads out of the file"))))
	}
	g.Expect(requests.Load()).To(BeZero())
}

func TestSpellingChangesNothing(t *testing.T) {
	const asYAML = head + "paths:\n  /a:\n    post:\n      description: |\n        one\n        two\n"
	const asJSON = "{\n\t\"openapi\": \"3.1.0\",\n\t\"paths\": {\"\\/a\": {\"post\": {\"description\": \"one\\ntwo\\n\"}}}\n}"
	for _, text := range []string{asYAML, asJSON} {
		for _, spelled := range []string{text, "\uFEFF" + text, "\uFEFF" + strings.ReplaceAll(text, "\n", "\r\n")} {
			NewWithT(t).Expect(parse(t, spelled)).To(Equal(parse(t, asYAML)))
		}
	}
}

var bad = map[string]string{
	"":                      "the file is empty",
	"[1]":                   "not a map",
	"{\n\"openapi\": [}":    "line 2: it is not valid JSON",
	"a: b\n\tc: d":          "line 2",
	"routes: []":            "no `openapi` key",
	"swagger: '2.0'":        "Swagger 2",
	"openapi: 4.0.0":        "it is OpenAPI 4.0.0",
	head:                    "no `paths`",
	head + "paths: {a: {}}": `"a" is not a path`,
	head + "paths: {/a: 5}": "not valid OpenAPI",
	head + "x: .inf":        "a value that JSON does not have",
	head + "x: &a [*a]":     "contains itself",
	head + "paths: {/a: {post: {}}}\nservers: [{url: 'https://{x}.test'}]": "a variable without a default",
	head + "paths: {/a: {post: {}}}\nservers: [{url: 'https://a b'}]":      "is not a URL",
}

func TestBadInputNamesItsCause(t *testing.T) {
	for text, want := range bad {
		if _, err := Parse([]byte(text)); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}

func TestALargeFileIsRefused(t *testing.T) {
	g, path := NewWithT(t), filepath.Join(t.TempDir(), "large.json")
	g.Expect(os.WriteFile(path, nil, 0o600)).To(Succeed())
	g.Expect(os.Truncate(path, maxSize+1)).To(Succeed())
	g.Expect(Read(path)).Error().To(MatchError(ContainSubstring("32 MiB")))
}

func FuzzParse(f *testing.F) {
	for text := range bad {
		f.Add(text)
	}
	for _, schema := range schemas {
		f.Add(documentWith(schema))
	}
	f.Fuzz(func(t *testing.T, text string) {
		api, err := Parse([]byte(text))
		if err != nil {
			return
		}
		o := Object{ID: "1", Fields: fields.Map{"name": "a", "tags": []any{"b"}}}
		for _, r := range api.Routes {
			if !strings.HasPrefix(r.Path, "/") || r.Verb == Create && r.Effect == "" {
				t.Fatalf("a contract cannot have the route %+v", r)
			}
			if r.Shape != nil && (fields.JSON(r.Shape.Show(o)) == "" || fields.JSON(r.Shape.List([]Object{o}, o.Time)) == "") {
				t.Fatalf("the answer of %s is not JSON", r.Path)
			}
		}
	})
}
