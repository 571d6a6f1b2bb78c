package clients

import (
	"net/url"
	"testing"

	. "github.com/onsi/gomega"
	"github.com/resend/resend-go/v3"

	"github.com/retrydrill/retrydrill/fakes/clients/internal/serve"
)

func resendClient(t *testing.T, base string) *resend.Client {
	t.Helper()
	client := resend.NewClient("re_dummy")
	var err error
	if client.BaseURL, err = url.Parse(base + "/"); err != nil {
		t.Fatal(err)
	}
	return client
}

func mail(subject string) *resend.SendEmailRequest {
	return &resend.SendEmailRequest{From: "shop@example.com", To: []string{"ann@example.com"}, ReplyTo: "help@example.com", Subject: subject, Html: "<p>Thanks</p>"}
}

func TestResendReplaysAKey(t *testing.T) {
	g, ctx := NewWithT(t), t.Context()
	fake, base := serve.Fake(t, "resend")
	emails, keyed := resendClient(t, base).Emails, &resend.SendEmailOptions{IdempotencyKey: "k"}
	sent, err := emails.SendWithOptions(ctx, mail("a"), keyed)
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(emails.SendWithOptions(ctx, mail("a"), keyed)).To(Equal(sent))
	g.Expect(emails.SendWithOptions(ctx, mail("b"), keyed)).Error().To(MatchError(ContainSubstring("other parameters")))
	g.Expect(emails.Get(sent.Id)).To(And(HaveField("Html", "<p>Thanks</p>"), HaveField("ReplyTo", ConsistOf("help@example.com"))))
	g.Expect(emails.List()).To(HaveField("Data", ConsistOf(HaveField("Id", sent.Id))))
	g.Expect(fake.Effects()).To(HaveLen(1))
}

func TestResendRefusals(t *testing.T) {
	g := NewWithT(t)
	client := resendClient(t, serve.Faulty(t, "resend", serve.Decline, serve.Throttle, serve.RefuseEntry))
	g.Expect(client.Emails.Send(mail("a"))).Error().To(MatchError(ContainSubstring("declined")))
	g.Expect(client.Emails.Send(mail("a"))).Error().To(And(MatchError(resend.ErrRateLimit), HaveField("RetryAfter", "1")))
	permissive := &resend.BatchSendEmailOptions{BatchValidation: resend.BatchValidationPermissive}
	g.Expect(client.Batch.SendWithOptions(t.Context(), []*resend.SendEmailRequest{mail("a"), mail("b")}, permissive)).
		To(And(HaveField("Data", HaveLen(1)), HaveField("Errors", ConsistOf(HaveField("Index", 1)))))
}
