package aws_test

import (
	"crypto/sha256"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/retrydrill/retrydrill/internal/fake/faketest"
	"github.com/retrydrill/retrydrill/internal/fields"
	"github.com/retrydrill/retrydrill/internal/history"
)

func TestSQSScopeAndContentBasedIDs(t *testing.T) {
	send := func(g *faketest.Rig, queue, more string) faketest.Exchange {
		return g.Do("POST /", "Action=SendMessage&Version=2012-11-05&MessageBody=hi&QueueUrl="+queue+more)
	}
	g := faketest.New(t, "sqs-fifo")
	first := send(g, "http://127.0.0.1:1/1/a.fifo", "&MessageGroupId=g").Is(history.Committed, 200)
	faketest.Equal(t, "the parameters", fields.JSON(first.Call().Params), `{"MessageBody":"hi","MessageGroupId":"g","QueueUrl":"/1/a.fifo"}`)
	faketest.Equal(t, "the key", first.Call().Key, fmt.Sprintf("%x", sha256.Sum256([]byte("hi"))))
	g.Do("POST /", `{"QueueUrl":"http://localhost:2/1/a.fifo","MessageGroupId":"g","MessageBody":"hi"}`, "X-Amz-Target", "AmazonSQS.SendMessage").
		Is(history.Replayed, 200).Has("MessageId", first.Effect.ID)
	send(g, "/1/a.fifo", "&MessageGroupId=other").Is(history.Mismatched, 200)
	send(g, "/1/b.fifo", "&MessageGroupId=g").Is(history.Committed, 200)
	send(g, "/1/a.fifo", "").Is(history.Invalid, 400).Says("MissingParameter")
	g.Do("POST /", "Action=PurgeQueue").Is(history.Invalid, 400).Says("InvalidAction").Says("PurgeQueue")

	g = faketest.New(t, "{like: sqs-fifo, scope: [QueueUrl, MessageGroupId], key: {required: true}}")
	send(g, "/1/a.fifo", "&MessageGroupId=g").Is(history.Invalid, 400)
	send(g, "/1/a.fifo", "&MessageGroupId=g&MessageDeduplicationId=k").Is(history.Committed, 200)
	send(g, "/1/a.fifo", "&MessageGroupId=h&MessageDeduplicationId=k").Is(history.Committed, 200)
}

func batchOf(keys ...string) *http.Request {
	var entries []fields.Map
	for i, key := range keys {
		entries = append(entries, fields.Map{"Id": fmt.Sprint("n", i), "MessageBody": "body " + key, "MessageGroupId": "g", "MessageDeduplicationId": key})
	}
	return faketest.Ask("POST /", fields.JSON(fields.Map{"QueueUrl": "/1/a.fifo", "Entries": entries}), "X-Amz-Target", "AmazonSQS.SendMessageBatch")
}

func TestEachEntryOfABatchHasItsOwnKey(t *testing.T) {
	g := faketest.New(t, "sqs-fifo")
	first := g.Run(batchOf("a", "b", "a")).Is(history.Committed, 200).Has("Failed", "[]")
	faketest.Equal(t, "effects", len(first.Effects), 2)
	faketest.Equal(t, "the keys", first.Call().Key, "a b a")
	faketest.Equal(t, "an effect's parameters", fields.JSON(first.Effects[1].Params), `{"MessageBody":"body b","MessageGroupId":"g","QueueUrl":"/1/a.fifo"}`)
	first.Has("Successful.2.MessageId", first.Effect.ID, "Successful.2.Id", "n2")

	g.Run(batchOf("b", "a")).Is(history.Replayed, 200).Has("Successful.1.MessageId", first.Effect.ID)
	g.Do("POST /1/a.fifo", "Action=SendMessage&MessageGroupId=g&MessageDeduplicationId=a&MessageBody=body+a").Is(history.Replayed, 200).Says(first.Effect.ID)
	faketest.Equal(t, "new effects of a regrouped batch", len(g.Run(batchOf("b", "c")).Is(history.Committed, 200).Effects), 1)
}

func TestARefusedEntryLeavesItsKeyFree(t *testing.T) {
	g := faketest.New(t, "sqs-fifo")
	g.Run(batchOf("c"))
	x := g.Begun(batchOf("a", "b", "c"))
	faketest.Equal(t, "effects", len(x.CommitAllBut(true)), 1)
	x.Is(history.Committed, 200).Has("Failed.0.Id", "n1", "Failed.0.SenderFault", "false", "Successful.1.Id", "n2")
	faketest.Equal(t, "the refused entry", x.RefusedEntry(), 2)
	again := g.Run(batchOf("a", "b", "c")).Has("Failed", "[]")
	faketest.Equal(t, "what a repeat makes", fmt.Sprint(len(again.Effects), again.RefusedEntry(), " ", again.Effect.Params["MessageBody"]), "1 0 body b")
}

func TestTheLimitsOfABatch(t *testing.T) {
	g := faketest.New(t, "sqs-fifo")
	keys := strings.Split("a b c d e f g h i j k", " ")
	g.Run(batchOf(keys...)).Is(history.Invalid, 400).Says("TooManyEntriesInBatchRequest")
	g.Run(batchOf()).Is(history.Invalid, 400).Says("EmptyBatchRequest")
	g.Run(batchOf("a", "b c")).Is(history.Invalid, 400).Says("MessageDeduplicationId")
	g.Do("POST /1/a.fifo", "Action=SendMessageBatch&SendMessageBatchRequestEntry.1.Id=x&SendMessageBatchRequestEntry.2.Id=x").Says("BatchEntryIdsNotDistinct")
	faketest.Equal(t, "the largest batch", len(g.Run(batchOf(keys[:10]...)).Effects), 10)
}

func TestListQueuesNeverComesBackEmpty(t *testing.T) {
	g := faketest.New(t, "sqs-fifo")
	g.Do("POST /", "Action=ListQueues&QueueNamePrefix=jobs").Is(history.Read, 200).Says("/123456789012/jobs.fifo</QueueUrl>")
	g.Run(batchOf("a", "b"))
	g.Do("POST /", "{}", "X-Amz-Target", "AmazonSQS.ListQueues").Has("QueueUrls", `["http://example.com/1/a.fifo"]`)
}
