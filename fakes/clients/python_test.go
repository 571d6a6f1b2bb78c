package clients

import (
	"os/exec"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/retrydrill/retrydrill/fakes"
	"github.com/retrydrill/retrydrill/fakes/clients/internal/serve"
	"github.com/retrydrill/retrydrill/internal/need"
)

func python(t *testing.T, module, script string, args ...string) {
	t.Helper()
	command := exec.CommandContext(t.Context(), need.Python(t, module), append([]string{"testdata/" + script}, args...)...)
	command.Env = []string{"HOME=" + t.TempDir(), "AWS_EC2_METADATA_DISABLED=true"}
	if output, err := command.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
}

func kinds(f *fakes.Fake) []string {
	var all []string
	for _, effect := range f.Effects() {
		all = append(all, effect.Kind)
	}
	return all
}

func TestPythonStripe(t *testing.T) {
	fake, url := serve.Fake(t, "stripe-v1")
	python(t, "stripe", "stripe_calls.py", url, serve.Faulty(t, "stripe-v1", serve.Throttle, serve.Decline, serve.Fail))
	NewWithT(t).Expect(kinds(fake)).To(Equal([]string{"payment", "refund", "payment", "payment"}))

	webhook := fake.Webhooks()[0]
	python(t, "stripe", "stripe_webhook.py", string(webhook.Body), webhook.Header.Get("Stripe-Signature"), fakes.WebhookSecret)
}

func TestBoto3(t *testing.T) {
	queue, queueURL := serve.Fake(t, "sqs-fifo")
	cloud, cloudURL := serve.Fake(t, "ec2")
	python(t, "boto3", "boto3_calls.py", queueURL, cloudURL, serve.Faulty(t, "sqs-fifo", serve.Decline, serve.Throttle))
	NewWithT(t).Expect(append(kinds(queue), kinds(cloud)...)).To(Equal([]string{"message", "message_deletion", "instance", "tagging"}))
}

func TestBoto3Batches(t *testing.T) {
	python(t, "boto3", "boto3_batch.py", serve.Faulty(t, "sqs-fifo", serve.Throttle, serve.RefuseEntry), serve.Faulty(t, "ec2", serve.Throttle))
}

func TestPythonTwilio(t *testing.T) {
	fake, url := serve.Fake(t, "twilio")
	python(t, "twilio", "twilio_calls.py", url, serve.Faulty(t, "twilio", serve.Decline, serve.Throttle))
	NewWithT(t).Expect(kinds(fake)).To(Equal([]string{"message", "message", "message"}))
}

func TestPythonStripeOnNativeRoutes(t *testing.T) {
	fake, url := serve.Fake(t, `
like: stripe-v1
native: true
routes:
  - {create: POST /v1/topups, effect: topup, convert: {amount: json}, emits: [topup.succeeded]}
  - {list: GET /v1/topups}
  - {get: "GET /v1/topups/{id}"}`)
	python(t, "stripe", "stripe_native.py", url)
	NewWithT(t).Expect(kinds(fake)).To(Equal([]string{"topup", "topup", "topup"}))
}
