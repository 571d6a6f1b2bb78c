package draft

import (
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/retrydrill/retrydrill/internal/config"
	"github.com/retrydrill/retrydrill/internal/history"
	"github.com/retrydrill/retrydrill/internal/yamlfile"
)

func TestSecretsAreReplaced(t *testing.T) {
	for text, want := range map[string]string{
		`API_KEY=abc DB_PASSWORD="a b" ./shop --token xyz --port 80`:                       `API_KEY=dummy DB_PASSWORD=dummy ./shop --token dummy --port 80`,
		`./shop postgres://ann:sesame@db/shop sk_live_abcdefghij`:                          `./shop postgres://ann:dummy@db/shop sk_live_dummy`,
		`TOKEN=$DRILL_API_KEY ./shop --secret-file=/run/s`:                                 `TOKEN=$DRILL_API_KEY ./shop --secret-file=/run/s`,
		`/orders?access_token=abc&n=1`:                                                     `/orders?access_token=dummy&n=1`,
		`MAX_TOKENS=100 USE_TOKEN=true ./mail --auth=plain --no-token a.csv`:               `MAX_TOKENS=100 USE_TOKEN=true ./mail --auth=plain --no-token a.csv`,
		`curl -u shop:abc -H "Authorization: Bearer abc" bot://12:abcDEF123abcDEF123/chat`: `curl -u shop:dummy -H "Authorization: Bearer dummy" bot://12:xxxxxx000xxxxxx000/chat`,
	} {
		NewWithT(t).Expect(WithoutSecrets(text)).To(Equal(want))
	}
	NewWithT(t).Expect(Command([]string{"sh", "-c", "API_KEY='a' ./shop", "--token=a b", "--password", "c d", "-u", "ann:e"})).To(Equal(Application{
		Roles: config.Roles{{Value: `sh -c 'API_KEY=dummy ./shop' --token=dummy --password dummy -u ann:dummy`}}, HadSecrets: true,
	}))
}

func TestAProcfileAsPeopleSaveIt(t *testing.T) {
	g := NewWithT(t)
	g.Expect(Procfile("\uFEFF# shop\r\nworker: ./jobs\r\n\r\nWeb : ./shop -p $PORT\r\nrelease: ./migrate\r\n")).To(Equal(Application{
		Roles: config.Roles{{Name: "web", Value: "./shop -p $PORT"}, {Name: "worker", Value: "./jobs"}}, Migrate: "./migrate",
	}))
	g.Expect(Procfile("web: a\n./shop")).Error().To(MatchError(ContainSubstring("line 2")))
	g.Expect(Procfile("\n")).Error().To(MatchError(ContainSubstring("no process")))
}

func TestARequestBecomesAnAction(t *testing.T) {
	g := NewWithT(t)
	r, err := ParseRequest("post /orders", []string{"Authorization: Bearer live", "Accept: */*"}, `{"order_id": "a-1", "amount": 900, "item": {"id": 7, "tag": "${x}"}}`)
	g.Expect(err).To(Succeed())
	g.Expect(r.action()).To(Equal(action{namesOperation: true, hadSecrets: true, lines: []string{
		`http: "POST /orders"`, `headers: {"Authorization":"dummy"}`,
		`json: {"amount":"${DRILL_AMOUNT}","item":{"id":7,"tag":"$${x}"},"order_id":"${DRILL_OP}"}`,
	}}))
	g.Expect((&Request{Method: "POST", Path: "/", Body: []byte(`{"invoice": "INV-1001"}`)}).action().lines).To(ContainElement(`json: {"invoice":"${DRILL_OP}"}`))
	g.Expect(ParseRequest("/orders", nil, "")).Error().To(HaveOccurred())
	g.Expect(ParseRequest("POST /orders", nil, `{"a": `)).Error().To(HaveOccurred())
}

func TestARouteKeepsNoIDOrToken(t *testing.T) {
	var c contract
	c.add(history.Request{Call: history.Call{
		Method: "POST", URL: "/v2/hooks/T0K3Nabc/parcels?sig=1", Header: map[string]string{"X-Request-Id": "1", "X-Idempotency-Key": "2"},
	}}, nil)
	g := NewWithT(t)
	g.Expect(c.routes).To(Equal([]route{{"POST", "/v2/hooks/{part3}/parcels"}}))
	g.Expect([]string{c.routes[0].effect(), c.key}).To(Equal([]string{"parcel", `{header: "X-Idempotency-Key"}`}))
}

func FuzzDraftIsYAML(f *testing.F) {
	f.Add("web: ./shop # x\nrelease: 'a': b", "POST /a-1", `{"id": "\u0000", "n": [1e9]}`)
	f.Add("w: \"", "PUT /%", "a=1&b")
	f.Fuzz(func(t *testing.T, procfile, line, body string) {
		application, err := Procfile(procfile)
		request, requestErr := ParseRequest(line, nil, body)
		if err != nil || requestErr != nil || strings.ContainsFunc(procfile+line+body, func(r rune) bool { return r > '~' }) {
			return
		}
		d := draft{Options: Options{Application: application, Request: request}, form: server}
		if _, err := yamlfile.Parse([]byte(d.render(true))); err != nil && len(body) < 1000 { // YAML limits the length of a key
			t.Errorf("%v\n%s", err, d.render(true))
		}
	})
}
