package aws_test

import (
	"crypto/sha256"
	"fmt"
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
