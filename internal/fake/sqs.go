package fake

import (
	"cmp"
	"crypto/md5"
	_ "embed"
	"encoding/base64"
	"encoding/binary"
	"encoding/hex"
	"fmt"
	"maps"
	"net/http"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/retrydrill/retrydrill/internal/fake/store"
	"github.com/retrydrill/retrydrill/internal/fields"
)

//go:embed contracts/sqs-fifo.yaml
var sqsYAML string

// In the SQS dialect every queue exists and is a FIFO queue. It speaks the JSON protocol and the older query protocol.
var sqsDialect = &dialect{
	name: "sqs-fifo",
	yaml: sqsYAML,
	routes: []providerRoute{
		{name: "SendMessage", kind: "message", check: checkSend, write: sendMessage},
		{name: "SendMessageBatch", kind: "message", check: checkSend, write: sendMessage},
		{name: "DeleteMessage", kind: "message_deletion", write: deleteMessage},
		{name: "ReceiveMessage", kind: "message", read: peekMessages},
		{name: "GetQueueAttributes", read: queueAttributes},
		{name: "GetQueueUrl", read: queueURL},
		{name: "CreateQueue", read: queueURL},
	},
	byAction: true,
	decode:   decodeSQS,
	refuse:   refuseSQS,
	stamp:    stampAWS,
	content:  func(r *request) string { return r.fields.Text("MessageBody") },
}

func speaksJSON(r *request) bool { return r.header.Get("X-Amz-Target") != "" }

// Each worker reaches the fake on another port, so only the path of a queue's URL names the queue.
var urlOrigin = regexp.MustCompile(`^\w+://[^/]*`)

func decodeSQS(r *request) *refusal {
	decode := decodeAWSQuery
	if speaksJSON(r) {
		decode, r.action = decodeJSON, strings.TrimPrefix(r.header.Get("X-Amz-Target"), "AmazonSQS.")
	}
	refused := decode(r)
	if r.action == "SendMessageBatch" {
		refused = cmp.Or(refused, unpackBatch(r.fields))
	}
	for _, attribute := range r.fields.Members("MessageAttribute") {
		r.fields.Put([]string{"MessageAttributes", attribute.Text("Name")}, attribute["Value"])
	}
	delete(r.fields, "MessageAttribute")
	if queue := r.fields.Text("QueueUrl"); queue != "" {
		r.fields["QueueUrl"] = path.Clean("/" + urlOrigin.ReplaceAllString(queue, ""))
	} else if r.path != "/" {
		r.fields["QueueUrl"] = r.path
	}
	return refused
}

// unpackBatch takes a batch of one. One request is one attempt with one key, so it cannot hold more.
func unpackBatch(sent fields.Map) *refusal {
	entries := append(sent.Members("Entries"), sent.Members("SendMessageBatchRequestEntry")...)
	if len(entries) != 1 {
		return invalidf("retrydrill takes a batch of exactly one message, not %d. Send them one at a time.", len(entries))
	}
	delete(sent, "Entries")
	delete(sent, "SendMessageBatchRequestEntry")
	maps.Copy(sent, entries[0])
	return nil
}

var sqsCodes = map[reason]string{
	unrouted: "InvalidAction", declined: "KmsDisabled", throttled: "RequestThrottled",
	unavailable: "ServiceUnavailable", serverError: "InternalFailure",
}

func refuseSQS(r *request, f refusal) reply {
	code, party := awsCode(r, &f, sqsCodes), "Sender"
	if f.status >= http.StatusInternalServerError {
		party = "Receiver"
	}
	if !speaksJSON(r) {
		return xmlReply(f.status, "ErrorResponse", fields.Map{
			"Error": fields.Map{"Type": party, "Code": code, "Message": f.message}, "RequestId": awsRequestID(r),
		})
	}
	return reply{
		status: f.status, contentType: amazonJSON, headerName: "X-Amzn-Query-Error", headerValue: code + ";" + party,
		body: fields.JSON(fields.Map{"__type": "com.amazonaws.sqs#" + code, "message": f.message}),
	}
}

const amazonJSON = "application/x-amz-json-1.0"

// sqsReply answers in the request's protocol. The two name their lists and maps differently.
func sqsReply(r *request, inJSON, inXML fields.Map) reply {
	if speaksJSON(r) {
		return reply{status: http.StatusOK, contentType: amazonJSON, body: fields.JSON(inJSON)}
	}
	return xmlReply(http.StatusOK, r.action+"Response", fields.Map{
		r.action + "Result": inXML, "ResponseMetadata": fields.Map{"RequestId": awsRequestID(r)},
	})
}

func nameValuePairs(f fields.Map) []fields.Map {
	var pairs []fields.Map
	for _, name := range slices.Sorted(maps.Keys(f)) {
		pairs = append(pairs, fields.Map{"Name": name, "Value": f[name]})
	}
	return pairs
}

var sqsToken = regexp.MustCompile(`^[!-~]{0,128}$`)

func checkSend(r *request) *refusal {
	for _, name := range []string{"MessageGroupId", "MessageDeduplicationId"} {
		if !sqsToken.MatchString(r.fields.Text(name)) {
			return invalidf("%s can only include up to 128 alphanumeric and punctuation characters.", name)
		}
	}
	return requireAWS(r, "QueueUrl", "MessageBody", "MessageGroupId")
}

func sendMessage(s *store.Store, r *request) (change, *refusal) {
	message := s.Add("message", uuidOf(s.Mint("", 32)), r.fields.Clone())
	sequence := fmt.Sprintf("18%018d", s.MintNumber())
	message.Key, message.Fields["SequenceNumber"] = r.key, sequence
	// A repeat gets the first message's id with the checksums of its own body, or an SDK would reject the answer.
	done := created(message, func(r *request) reply {
		sent := checksums(r.fields, "MD5OfMessageBody")
		sent["MessageId"], sent["SequenceNumber"] = message.ID, sequence
		if r.action == "SendMessage" {
			return sqsReply(r, sent, sent)
		}
		sent["Id"] = r.fields.Text("Id")
		return sqsReply(r, fields.Map{"Successful": []fields.Map{sent}, "Failed": []fields.Map{}}, fields.Map{"SendMessageBatchResultEntry": sent})
	})
	done.effect.Aliases = []string{sequence}
	return done, nil
}

// checksums digests a message's body, under the given name, and its attributes.
func checksums(message fields.Map, name string) fields.Map {
	digest := func(data []byte) string {
		sum := md5.Sum(data)
		return hex.EncodeToString(sum[:])
	}
	sums := fields.Map{name: digest([]byte(message.Text("MessageBody")))}
	var encoded []byte
	add := func(text string) {
		encoded = append(binary.BigEndian.AppendUint32(encoded, uint32(len(text))), text...)
	}
	for _, pair := range nameValuePairs(message.Child("MessageAttributes")) {
		add(pair.Text("Name"))
		add(pair.Text("Value.DataType"))
		transport, value := byte(1), pair.Text("Value.StringValue")
		if pair.Has("Value.BinaryValue") {
			// Bad base64 only spoils the sender's own checksum.
			raw, _ := base64.StdEncoding.DecodeString(pair.Text("Value.BinaryValue"))
			transport, value = 2, string(raw)
		}
		encoded = append(encoded, transport)
		add(value)
	}
	if encoded != nil {
		sums["MD5OfMessageAttributes"] = digest(encoded)
	}
	return sums
}

func queued(s *store.Store, r *request) []*store.Object {
	return s.Where("message", func(o *store.Object) bool { return o.Fields.Text("QueueUrl") == r.fields.Text("QueueUrl") })
}

// peekMessages shows the head of the queue. Unlike SQS it neither waits nor hides what it has shown.
func peekMessages(s *store.Store, r *request) (reply, *refusal) {
	all := queued(s, r)
	inJSON, inXML := []fields.Map{}, []fields.Map{}
	for _, o := range all[:min(len(all), int(max(r.fields.Number("MaxNumberOfMessages"), 1)), 10)] {
		attributes := fields.Map{"MessageGroupId": o.Fields.Text("MessageGroupId"), "MessageDeduplicationId": o.Key, "SequenceNumber": o.Fields["SequenceNumber"]}
		message := checksums(o.Fields, "MD5OfBody")
		message.Merge(fields.Map{"MessageId": o.ID, "ReceiptHandle": o.ID, "Body": o.Fields.Text("MessageBody")})
		plain := maps.Clone(message)
		message["Attributes"], plain["Attribute"] = attributes, nameValuePairs(attributes)
		if own := o.Fields.Child("MessageAttributes"); own != nil {
			message["MessageAttributes"], plain["MessageAttribute"] = own, nameValuePairs(own)
		}
		inJSON, inXML = append(inJSON, message), append(inXML, plain)
	}
	return sqsReply(r, fields.Map{"Messages": inJSON}, fields.Map{"Message": inXML}), nil
}

func deleteMessage(s *store.Store, r *request) (change, *refusal) {
	answer := func(r *request) reply { return sqsReply(r, fields.Map{}, fields.Map{}) }
	message := s.Find("message", r.fields.Text("ReceiptHandle"))
	if message == nil {
		return change{answer: answer}, nil
	}
	s.Delete(message)
	return updated(message, answer), nil
}

func queueAttributes(s *store.Store, r *request) (reply, *refusal) {
	attributes := fields.Map{"FifoQueue": "true", "ApproximateNumberOfMessages": fmt.Sprint(len(queued(s, r)))}
	return sqsReply(r, fields.Map{"Attributes": attributes}, fields.Map{"Attribute": nameValuePairs(attributes)}), nil
}

func queueURL(_ *store.Store, r *request) (reply, *refusal) {
	result := fields.Map{"QueueUrl": r.origin + "/123456789012/" + r.fields.Text("QueueName")}
	return sqsReply(r, result, result), requireAWS(r, "QueueName")
}
