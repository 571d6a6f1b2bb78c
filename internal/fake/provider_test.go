package fake

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"net/url"
	"strings"
	"testing"

	"github.com/retrydrill/retrydrill/internal/fields"
	"github.com/retrydrill/retrydrill/internal/history"
)

func TestWhatsAppStatusesAreSignedAndCarryTheCallbackData(t *testing.T) {
	x := newRig(t, "whatsapp").do("POST /v23.0/100/messages?access_token=secret",
		`messaging_product=whatsapp&to=%2B1555&text={"body":"hi"}&biz_opaque_callback_data=op-1`, "Authorization", "").is(history.Committed, 200)
	equal(t, "the text", x.Call().Params["text.body"], "hi")
	equal(t, "the token among the parameters", x.Call().Params["access_token"], "")
	equal(t, "events", eventTypes(x), "sent delivered")
	for _, event := range x.Events() {
		header, body := event.Sign(epoch)
		mac := hmac.New(sha256.New, []byte("whsec_c2VjcmV0"))
		mac.Write(body)
		equal(t, "the signature", header.Get("X-Hub-Signature-256"), "sha256="+hex.EncodeToString(mac.Sum(nil)))
		var webhook fields.Map
		if err := json.Unmarshal(body, &webhook); err != nil {
			t.Fatal(err)
		}
		status := webhook.Child("entry.0.changes.0.value.statuses.0")
		equal(t, "the status", status.Text("id")+status.Text("status")+status.Text("biz_opaque_callback_data"), x.effect.ID+event.Type+"op-1")
	}
}

func TestOnlyStripeRewrapsAnEventUnderANewID(t *testing.T) {
	forEach(t, always, func(t *testing.T, g *rig, s specimen) {
		for _, event := range g.run(s.write("k", "hello")).Events() {
			again := event.Rewrapped()
			_, body := event.Sign(epoch)
			_, bodyAgain := again.Sign(epoch)
			equal(t, "the id is new", again.ID != event.ID, strings.HasPrefix(s.destination, "stripe"))
			equal(t, "the body", string(bodyAgain), strings.Replace(string(body), event.ID, again.ID, 1))
		}
	})
}

func TestZendeskTickets(t *testing.T) {
	g := newRig(t, "zendesk")
	create := `{"ticket":{"subject":"Printer on fire","external_id":"op-1","tags":["hot"],"custom_fields":[{"id":9,"value":"v"}],"comment":{"body":"help"}}}`
	id := g.do("POST /api/v2/tickets", create, keyHeader, "k").effect.ID
	g.do("POST /api/v2/tickets.json", create, keyHeader, "k").is(history.Replayed, 201)
	g.do("POST /api/v2/tickets", `{"ticket":{}}`).is(history.Invalid, 422)

	g.do("PUT /api/v2/tickets/"+id+".json", `{"ticket":{"status":"open"}}`).is(history.Committed, 200)
	g.do("PUT /api/v2/tickets/"+id, `{"ticket":{"status":"open"}}`).is(history.Unchanged, 200)
	for range 2 {
		x := g.do("PUT /api/v2/tickets/"+id, `{"ticket":{"comment":{"body":"more"}}}`, keyHeader, "j").is(history.Committed, 200)
		equal(t, "the ignored key", x.Call().IgnoredKey, "j")
	}
	g.do("GET /api/v2/tickets/"+id+"/comments", "").has("count", "3")

	g.Crowd()
	g.do("GET /api/v2/tickets", "").has("tickets.0.custom_fields.0.id", "9")
	g.do("GET /api/v2/tickets?external_id=op-1", "").has("count", "1", "tickets.0.id", id)
	for query, want := range map[string]string{
		"type:ticket external_id:op-1": "1", `tags:hot status<solved "on fire"`: "1", "subject:printer created>=2030-01-02": "1",
		"custom_field_9:v": "1", "tags:hot -status:open": "0", "help created>2030-01-02": "0",
	} {
		g.do("GET /api/v2/search?query="+url.QueryEscape(query), "").has("count", want)
	}
	for next, path := range map[string]string{"/api/v2/tickets?page[size]=50": "links.next", "/api/v2/tickets": "next_page"} {
		seen := map[string]bool{}
		for next != "" {
			page := g.do("GET "+next, "").is(history.Read, 200).json()
			for _, ticket := range page.Members("tickets") {
				seen[ticket.Text("id")] = true
			}
			next = page.Text(path)
		}
		equal(t, "tickets, and the real one among them", fmt.Sprint(len(seen), seen[id]), "203 true")
	}
}

func TestSQSScopeAndContentBasedIDs(t *testing.T) {
	send := func(g *rig, queue, more string) ended {
		return g.do("POST /", "Action=SendMessage&Version=2012-11-05&MessageBody=hi&QueueUrl="+queue+more)
	}
	g := newRig(t, "sqs-fifo")
	first := send(g, "http://127.0.0.1:1/1/a.fifo", "&MessageGroupId=g").is(history.Committed, 200)
	equal(t, "the parameters", fields.JSON(first.Call().Params), `{"MessageBody":"hi","MessageGroupId":"g","QueueUrl":"/1/a.fifo"}`)
	equal(t, "the key", first.Call().Key, fmt.Sprintf("%x", sha256.Sum256([]byte("hi"))))
	g.do("POST /", `{"QueueUrl":"http://localhost:2/1/a.fifo","MessageGroupId":"g","MessageBody":"hi"}`, "X-Amz-Target", "AmazonSQS.SendMessage").
		is(history.Replayed, 200).has("MessageId", first.effect.ID)
	send(g, "/1/a.fifo", "&MessageGroupId=other").is(history.Mismatched, 200)
	send(g, "/1/b.fifo", "&MessageGroupId=g").is(history.Committed, 200)
	send(g, "/1/a.fifo", "").is(history.Invalid, 400).says("MissingParameter")
	g.do("POST /", "Action=PurgeQueue").is(history.Invalid, 400).says("InvalidAction").says("PurgeQueue")

	g = newRig(t, "{like: sqs-fifo, scope: [QueueUrl, MessageGroupId], key: {required: true}}")
	send(g, "/1/a.fifo", "&MessageGroupId=g").is(history.Invalid, 400)
	send(g, "/1/a.fifo", "&MessageGroupId=g&MessageDeduplicationId=k").is(history.Committed, 200)
	send(g, "/1/a.fifo", "&MessageGroupId=h&MessageDeduplicationId=k").is(history.Committed, 200)
}

func TestEC2TokensAreScopedByRegionAndZone(t *testing.T) {
	g := newRig(t, "ec2")
	launch := func(region, more string) ended {
		return g.do("POST /", "Action=RunInstances&MinCount=1&MaxCount=2&ClientToken=k"+more,
			"Authorization", "AWS4-HMAC-SHA256 Credential=x/20300102/"+region+"/ec2/aws4_request")
	}
	first := launch("us-east-1", "").is(history.Committed, 200).says("<name>pending</name>")
	equal(t, "a reservation and two instances", len(first.effect.Aliases), 3)
	launch("eu-west-1", "").is(history.Committed, 200)
	launch("us-east-1", "&Placement.AvailabilityZone=us-east-1b").is(history.Committed, 200)

	g.do("POST /", "Action=TerminateInstances&InstanceId.1="+first.effect.ID).is(history.Committed, 200)
	g.do("POST /", "Action=TerminateInstances&InstanceId.1="+first.effect.ID).is(history.Unchanged, 200)
	launch("us-east-1", "").is(history.Replayed, 200).says("<name>terminated</name>")
	g.lagging(ask("POST /", "Action=DescribeInstances&InstanceId.1="+first.effect.ID)).is(history.Stale, 400).says("InvalidInstanceID.NotFound")
}
