package fake_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/retrydrill/retrydrill/internal/fake/faketest"
	"github.com/retrydrill/retrydrill/internal/history"
)

const carrier = "openapi: testdata/carrier.yaml\nkey: {field: request_id}\n"

func TestAnOpenAPIFileGivesRoutesHostsAndResponses(t *testing.T) {
	g := faketest.New(t, carrier)
	faketest.Equal(t, "the name and the hosts", fmt.Sprint(g.Contract.Name(), g.Contract.Hosts()), "shipment[api.carrier.test]")
	faketest.Equal(t, "the kinds", fmt.Sprint(g.Contract.Kinds()), "[shipment shipment_update shipment_deletion shipment_cancel]")

	x := g.Do("POST /v2/shipments", "reference=a&weight=3&request_id=k").Is(history.Committed, 200)
	id := x.Effect.ID
	faketest.Equal(t, "the answer", x.Response().Body,
		fmt.Sprintf(`{"label":{"url":"https://example.test/url_%s"},"price":5,"reference":"a","shipmentId":%[1]s,"weight":3}`, id))
	g.Do("POST /v2/shipments", "reference=a&weight=3&request_id=k").Is(history.Replayed, 200).Says(x.Response().Body)
	g.Do("POST /v2/shipments", "weight=3").Is(history.Invalid, 400).Says("reference is required")
	g.Do("POST /shipments", "reference=b").Is(history.Committed, 200)

	g.Do("GET /v2/shipments/"+id, "").Is(history.Read, 200).Says(x.Response().Body)
	g.Do("GET /v2/shipments?reference=a", "").Has("shipments.0.shipmentId", id, "total", "1", "next_cursor", "")
	g.Do("GET /v2/shipments?reference=c", "").Has("shipments", "[]", "total", "0")
	g.Do("PATCH /v2/shipments/"+id, `{"weight":4}`).Is(history.Committed, 200).Has("weight", "4")
	g.Do("POST /v2/shipments/"+id+"/cancel", "").Is(history.Committed, 200).Has("shipmentId", id)
	g.Do("POST /v2/shipments/1/cancel", "").Is(history.Invalid, 404)
	g.Do("DELETE /v2/shipments/"+id, "").Is(history.Committed, 204)
	g.Do("GET /v2/shipments/"+id, "").Is(history.Read, 404)
}

func TestALostRouteIsToldOf(t *testing.T) {
	const told = `testdata/carrier.yaml gives no route for POST /v2/pickups, because the reference`
	g := faketest.New(t, carrier)
	if notes := g.Contract.Notes(); len(notes) != 1 || !strings.HasPrefix(notes[0], told+` "#/components/responses/Pickup" leads nowhere`) {
		t.Errorf("the notes are %q", notes)
	}
	g.Do("POST /v2/pickups", "").Is(history.Invalid, 404).Says(told)

	g = faketest.New(t, carrier+"routes: [{create: POST /v2/pickups, effect: pickup}]")
	g.Do("POST /v2/pickups", "").Is(history.Committed, 201)
	faketest.Equal(t, "the notes once the route is written", len(g.Contract.Notes()), 0)
}

func TestWhatIsWrittenWinsOverAnOpenAPIFile(t *testing.T) {
	g := faketest.New(t, carrier+`hosts: [other.test]
routes:
  - {create: POST /shipments, effect: booking, role: money}
  - {call: "POST /v2/shipments/{id}/cancel", respond: {mine: true}}`)
	faketest.Equal(t, "hosts and kinds", fmt.Sprint(g.Contract.Hosts(), g.Contract.Kinds()), "[other.test] [shipment_update shipment_deletion booking]")
	x := g.Do("POST /v2/shipments", "weight=1").Is(history.Committed, 200).Has("price", "5")
	faketest.Equal(t, "the kind", x.Effect.Kind, "booking")
	g.Do("GET /v2/shipments/"+x.Effect.ID, "").Is(history.Read, 200)
	g.Do("POST /v2/shipments/1/cancel", "").Is(history.Unchanged, 200).Has("mine", "true")
}

func TestAnOpenAPIPathIsRelativeToTheFileThatNamesIt(t *testing.T) {
	dir := t.TempDir()
	write := func(name, text string) {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	source := func(destination, from string) string {
		contracts, err := faketest.Load(destination, from)
		if err != nil {
			t.Fatal(err)
		}
		faketest.Equal(t, "it serves the route", contracts[0].Serves("POST", "/notes"), true)
		return string(contracts[0].Source())
	}
	write("api.yaml", "{openapi: 3.1.0, paths: {/notes: {post: {}}}}")
	write("mine.yaml", "openapi: api.yaml")
	source(filepath.Base(dir)+"/mine.yaml", filepath.Dir(dir))
	before := source("openapi: api.yaml", dir)
	write("api.yaml", "{openapi: 3.1.0, paths: {/notes: {post: {}, get: {}}}}")
	faketest.Equal(t, "the source follows the file", source("openapi: api.yaml", dir) != before, true)

	write("reads.yaml", "{openapi: 3.1.0, paths: {/notes: {get: {}}}}")
	for destination, want := range map[string]string{
		"openapi: none.yaml":               "line 1: OpenAPI file none.yaml: no such file",
		"openapi: [a]":                     "line 1: openapi is the path of a file",
		"openapi: https://api.test/a.json": "retrydrill fetches nothing",
		"openapi: .":                       "not a regular file",
		"openapi: reads.yaml":              "has no route that writes",
	} {
		if _, err := faketest.Load(destination, dir); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%s: got %v, want %q", destination, err, want)
		}
	}
}

func TestAProvidersRouteWinsOverAnOpenAPIFile(t *testing.T) {
	path := filepath.Join(t.TempDir(), "api.yaml")
	if err := os.WriteFile(path, []byte("{openapi: 3.1.0, paths: {/v1/charges: {post: {}}, /v1/topups: {post: {}}}}"), 0o600); err != nil {
		t.Fatal(err)
	}
	g := faketest.New(t, "{like: stripe-v1, openapi: "+path+"}")
	faketest.Equal(t, "the provider's kind", g.Do("POST /v1/charges", "").Call().Kind, "payment")
	faketest.Equal(t, "the file's kind", g.Do("POST /v1/topups", "").Effect.Kind, "topup")
}
