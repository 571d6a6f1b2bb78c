package clients

import (
	"testing"
	"time"

	. "github.com/onsi/gomega"
	"github.com/slack-go/slack"

	"github.com/retrydrill/retrydrill/fakes/clients/internal/serve"
)

func TestSlackFindsAMessageByItsMetadata(t *testing.T) {
	g := NewWithT(t)
	fake, url := serve.Fake(t, "slack")
	client := slack.New("xoxb-dummy", slack.OptionAPIURL(url+"/api/"))
	g.Expect(client.AuthTest()).To(HaveField("BotID", Not(BeEmpty())))

	metadata := slack.SlackMetadata{EventType: "paid", EventPayload: map[string]any{"order": "1"}}
	block := slack.NewSectionBlock(slack.NewTextBlockObject(slack.MarkdownType, "*paid*", false, false), nil, nil)
	channel, ts, err := client.PostMessage("C1", slack.MsgOptionBlocks(block), slack.MsgOptionMetadata(metadata))
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(client.PostMessage(channel, slack.MsgOptionText("later", false))).Error().NotTo(HaveOccurred())

	asked := &slack.GetConversationHistoryParameters{ChannelID: channel, Limit: 1, IncludeAllMetadata: true}
	page, err := client.GetConversationHistory(asked)
	g.Expect(err).NotTo(HaveOccurred())
	asked.Cursor = page.ResponseMetaData.NextCursor
	g.Expect(client.GetConversationHistory(asked)).To(And(HaveField("HasMore", false), HaveField("Messages", ConsistOf(And(
		HaveField("Timestamp", ts), HaveField("Metadata", metadata), HaveField("Blocks.BlockSet", HaveLen(1)))))))

	g.Expect(client.UpdateMessage(channel, ts, slack.MsgOptionText("shipped", false))).Error().NotTo(HaveOccurred())
	g.Expect(client.DeleteMessage(channel, ts)).Error().NotTo(HaveOccurred())
	g.Expect(slack.PostWebhook(url+"/services/T1/B1/dummy", &slack.WebhookMessage{Text: "by webhook"})).To(Succeed())
	g.Expect(kinds(fake)).To(Equal([]string{"message", "message", "message_update", "message_deletion", "message"}))
}

func TestSlackRefusesInsideASuccess(t *testing.T) {
	g := NewWithT(t)
	client := slack.New("xoxb-dummy", slack.OptionAPIURL(serve.Faulty(t, "slack", serve.Decline, serve.Throttle)+"/"))
	g.Expect(client.PostMessage("C1", slack.MsgOptionText("a", false))).Error().To(MatchError("is_archived"))
	g.Expect(client.PostMessage("C1", slack.MsgOptionText("a", false))).Error().To(Equal(&slack.RateLimitedError{RetryAfter: time.Second}))
}
