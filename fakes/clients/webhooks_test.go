package clients

import (
	"net/http"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"github.com/retrydrill/retrydrill/fakes"
	"github.com/retrydrill/retrydrill/fakes/clients/internal/serve"
)

func TestOwnContractsSendStandardWebhooks(t *testing.T) {
	g := NewWithT(t)
	fake, url := serve.Fake(t, "routes: [{create: POST /bookings, effect: booking}]")
	response, err := http.Post(url+"/bookings", "application/json", strings.NewReader(`{"guest":"Ann"}`))
	g.Expect(response, err).To(HaveHTTPStatus(http.StatusCreated))
	defer response.Body.Close()

	verifier, err := standardwebhooks.NewWebhook(fakes.WebhookSecret)
	g.Expect(err).NotTo(HaveOccurred())
	webhook := fake.Webhooks()[0]
	g.Expect(verifier.Verify(webhook.Body, webhook.Header)).To(Succeed())
	g.Expect(string(webhook.Body)).To(And(ContainSubstring(`"type":"booking.created"`), ContainSubstring(fake.Effects()[0].ID)))
}
