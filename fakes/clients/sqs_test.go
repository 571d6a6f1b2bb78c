package clients

import (
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws/retry"
	"github.com/aws/aws-sdk-go-v2/credentials"
	"github.com/aws/aws-sdk-go-v2/service/sqs"
	"github.com/aws/aws-sdk-go-v2/service/sqs/types"
	. "github.com/onsi/gomega"

	"github.com/retrydrill/retrydrill/fakes/clients/internal/serve"
)

func sqsClient(url string) *sqs.Client {
	return sqs.New(sqs.Options{
		Region: "us-east-1", BaseEndpoint: &url, Credentials: credentials.NewStaticCredentialsProvider("dummy", "dummy", ""),
		Retryer: retry.AddWithMaxAttempts(retry.AddWithMaxBackoffDelay(retry.NewStandard(), time.Millisecond), 4),
	})
}

func message(queue, body string) *sqs.SendMessageInput {
	return &sqs.SendMessageInput{QueueUrl: &queue, MessageBody: &body, MessageGroupId: new("g"), MessageDeduplicationId: new("k")}
}

// The SDK checks every checksum itself.
func TestSQSAcknowledgesAndDropsAnotherBody(t *testing.T) {
	g, ctx := NewWithT(t), t.Context()
	fake, url := serve.Fake(t, "sqs-fifo")
	client := sqsClient(url)
	found, err := client.GetQueueUrl(ctx, &sqs.GetQueueUrlInput{QueueName: new("jobs.fifo")})
	g.Expect(err).NotTo(HaveOccurred())
	queue := *found.QueueUrl

	first, err := client.SendMessage(ctx, message(queue, "héllo <&>"))
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(client.SendMessage(ctx, message(queue, "other"))).To(HaveField("MessageId", first.MessageId))
	g.Expect(client.ReceiveMessage(ctx, &sqs.ReceiveMessageInput{QueueUrl: &queue, MaxNumberOfMessages: 10})).
		To(HaveField("Messages", ConsistOf(HaveField("Body", new("héllo <&>")))))

	fake.Advance(5 * time.Minute)
	entry := types.SendMessageBatchRequestEntry{Id: new("1"), MessageBody: new("other"), MessageGroupId: new("g"), MessageDeduplicationId: new("k")}
	g.Expect(client.SendMessageBatch(ctx, &sqs.SendMessageBatchInput{QueueUrl: &queue, Entries: []types.SendMessageBatchRequestEntry{entry}})).
		To(HaveField("Successful", HaveLen(1)))
	g.Expect(fake.Effects()).To(HaveLen(2))
}

func TestSQSRetriesWhatIsPassingAndNotADecline(t *testing.T) {
	g, ctx := NewWithT(t), t.Context()
	client := sqsClient(serve.Faulty(t, "sqs-fifo", serve.Decline, serve.Throttle, serve.Outage, serve.Fail))
	_, err := client.SendMessage(ctx, message("/1/jobs.fifo", "hello"))
	g.Expect(err).To(MatchError(ContainSubstring("KmsDisabled")))
	sent, err := client.SendMessage(ctx, message("/1/jobs.fifo", "hello"))
	g.Expect(err).NotTo(HaveOccurred())
	attempts, _ := retry.GetAttemptResults(sent.ResultMetadata)
	g.Expect(attempts.Results).To(HaveLen(4))
	g.Expect(client.ReceiveMessage(ctx, &sqs.ReceiveMessageInput{QueueUrl: new("/1/jobs.fifo"), MaxNumberOfMessages: 10})).
		To(HaveField("Messages", HaveLen(1)))
}
