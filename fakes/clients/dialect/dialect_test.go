// Package dialect adds a destination from outside retrydrill's module, with the public API alone.
package dialect

import (
	"encoding/json"
	"encoding/xml"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/retrydrill/retrydrill/fakes"
)

const contract = `
key: {field: reference}
retention: 1h
routes:
  - {create: POST /ship, effect: parcel}
`

func decode(r *http.Request) (fakes.Request, error) {
	var call struct {
		XMLName   xml.Name
		Reference string `xml:"reference,attr"`
		To        string `xml:"to"`
	}
	if err := xml.NewDecoder(r.Body).Decode(&call); err != nil {
		return fakes.Request{}, fmt.Errorf("bad XML: %w", err)
	}
	return fakes.Request{Route: "POST /" + call.XMLName.Local, Params: map[string]string{"reference": call.Reference, "to": call.To}}, nil
}

func encode(a *fakes.Answer) {
	var parcel struct{ ID string }
	a.Header.Set("Content-Type", "text/xml")
	if a.Refusal != "" || json.Unmarshal(a.Body, &parcel) != nil {
		a.Body = fmt.Appendf(nil, "<fault>%s</fault>", a.Refusal)
		return
	}
	a.Status, a.Body = http.StatusOK, fmt.Appendf(nil, "<parcel>%s</parcel>", parcel.ID)
}

func init() {
	if err := fakes.Register("courier", contract, fakes.Dialect{Decode: decode, Encode: encode}); err != nil {
		panic(err)
	}
}

func TestARegisteredDialectIsADestination(t *testing.T) {
	for _, destination := range []string{"courier", "{like: courier, retention: 2h}"} {
		g := NewWithT(t)
		courier, err := fakes.New(destination)
		g.Expect(err).NotTo(HaveOccurred())
		call := func(body string) *httptest.ResponseRecorder {
			answer := httptest.NewRecorder()
			courier.ServeHTTP(answer, httptest.NewRequest(http.MethodPost, "/soap", strings.NewReader(body)))
			return answer
		}
		for range 2 {
			answer := call(`<ship reference="k"><to>Oslo</to></ship>`)
			g.Expect(courier.Effects()).To(ConsistOf(HaveField("Params", map[string]string{"to": "Oslo"})))
			g.Expect(answer).To(And(
				HaveHTTPStatus(http.StatusOK), HaveHTTPHeaderWithValue("Content-Type", "text/xml"),
				HaveHTTPBody("<parcel>"+courier.Effects()[0].ID+"</parcel>"),
			))
		}
		g.Expect(call(`<ship reference="k"><to>Rome</to></ship>`)).To(HaveHTTPBody("<fault>mismatch</fault>"))
		g.Expect(call(`<track/>`)).To(HaveHTTPBody("<fault>unrouted</fault>"))
		g.Expect(call(`<ship`)).To(HaveHTTPBody("<fault>invalid</fault>"))
	}
}

func TestRegisterRefuses(t *testing.T) {
	g := NewWithT(t)
	g.Expect(fakes.Register("Stripe-V1", contract, fakes.Dialect{})).To(MatchError(ContainSubstring("already")))
	g.Expect(fakes.Register("a b", contract, fakes.Dialect{})).To(MatchError(ContainSubstring("only letters")))
	g.Expect(fakes.Register("other", "key: none\nretention: 1h", fakes.Dialect{})).To(MatchError(ContainSubstring("line 2")))
}
