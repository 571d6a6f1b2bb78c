package aws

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

	"github.com/retrydrill/retrydrill/internal/fake/provider"
	"github.com/retrydrill/retrydrill/internal/fake/store"
	"github.com/retrydrill/retrydrill/internal/fields"
)

//go:embed sqs-fifo.yaml
var sqsYAML string

// SQS takes every queue to exist and to be a FIFO queue. It speaks the JSON protocol and the older query protocol.
var SQS = &provider.Dialect{
	Name: "sqs-fifo",
	YAML: sqsYAML,
	Routes: []provider.Route{
		{Name: "SendMessage", Kind: "message", Check: checkSend, Write: sendMessage},
		{Name: "SendMessageBatch", Kind: "message", Check: checkSend, Write: sendMessage, Batch: &provider.Batch{Split: splitMessages, Join: joinMessages}},
		{Name: "DeleteMessage", Kind: "message_deletion", Write: deleteMessage},
		{Name: "ReceiveMessage", Kind: "message", Read: peekMessages},
		{Name: "GetQueueAttributes", Read: queueAttributes},
		{Name: "GetQueueUrl", Read: queueURL},
		{Name: "ListQueues", Read: listQueues},
		{Name: "CreateQueue", Read: queueURL},
	},
	ByAction:   true,
	Decode:     decodeSQS,
	Refuse:     refuseSQS,
	AddHeaders: addHeaders,
	Content:    func(r *provider.Request) string { return r.Fields.Text("MessageBody") },
}

func usesJSON(r *provider.Request) bool { return r.Header.Get("X-Amz-Target") != "" }

// Each worker reaches the fake on another port, so only the path of a queue's URL names the queue.
var urlOrigin = regexp.MustCompile(`^\w+://[^/]*`)

func decodeSQS(r *provider.Request) *provider.Refusal {
	decode := decodeQuery
	if usesJSON(r) {
		decode, r.Action = provider.DecodeJSON, strings.TrimPrefix(r.Header.Get("X-Amz-Target"), "AmazonSQS.")
	}
	refused := decode(r)
	nameAttributes(r.Fields)
	if queue := r.Fields.Text("QueueUrl"); queue != "" {
		r.Fields["QueueUrl"] = path.Clean("/" + urlOrigin.ReplaceAllString(queue, ""))
	} else if r.Path != "/" {
		r.Fields["QueueUrl"] = r.Path
	}
	return refused
}

// nameAttributes gives a message's attributes the shape that they have in JSON.
func nameAttributes(message fields.Map) {
	for _, attribute := range message.Members("MessageAttribute") {
		message.Put([]string{"MessageAttributes", attribute.Text("Name")}, attribute["Value"])
	}
	delete(message, "MessageAttribute")
}

var sqsCodes = map[provider.Reason]string{
	provider.Unrouted: "InvalidAction", provider.Declined: "KmsDisabled", provider.Throttled: "RequestThrottled",
	provider.Unavailable: "ServiceUnavailable", provider.ServerError: "InternalFailure",
}

func refuseSQS(r *provider.Request, f provider.Refusal) provider.Reply {
	f = asAWSError(r, f, sqsCodes)
	code, party := f.Code, "Sender"
	if f.Status >= http.StatusInternalServerError {
		party = "Receiver"
	}
	if !usesJSON(r) {
		return xmlReply(f.Status, "ErrorResponse", fields.Map{
			"Error": fields.Map{"Type": party, "Code": code, "Message": f.Message}, "RequestId": requestID(r),
		})
	}
	return provider.Reply{
		Status: f.Status, ContentType: amazonJSON, HeaderName: "X-Amzn-Query-Error", HeaderValue: code + ";" + party,
		Body: fields.JSON(fields.Map{"__type": "com.amazonaws.sqs#" + code, "message": f.Message}),
	}
}

const amazonJSON = "application/x-amz-json-1.0"

// sqsReply answers in the request's protocol. The two name their lists and maps differently.
func sqsReply(r *provider.Request, inJSON, inXML fields.Map) provider.Reply {
	if usesJSON(r) {
		return provider.Reply{Status: http.StatusOK, ContentType: amazonJSON, Body: fields.JSON(inJSON)}
	}
	return xmlReply(http.StatusOK, r.Action+"Response", fields.Map{
		r.Action + "Result": inXML, "ResponseMetadata": fields.Map{"RequestId": requestID(r)},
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

func checkSend(r *provider.Request) *provider.Refusal {
	for _, name := range []string{"MessageGroupId", "MessageDeduplicationId"} {
		if !sqsToken.MatchString(r.Fields.Text(name)) {
			return provider.Invalidf("%s can only include up to 128 alphanumeric and punctuation characters.", name)
		}
	}
	return require(r, "QueueUrl", "MessageBody", "MessageGroupId")
}

func sendMessage(s *store.Store, r *provider.Request) (provider.Change, *provider.Refusal) {
	message := s.Add("message", uuidOf(s.NewID("", 32)), r.Fields.Clone())
	sequence := fmt.Sprintf("18%018d", s.NewNumber())
	message.Key, message.Fields["SequenceNumber"] = r.Key, sequence
	done := provider.Created(message, func(r *provider.Request) provider.Reply {
		return sqsReply(r, receipt(message, r), receipt(message, r))
	})
	done.Effect.Aliases = []string{sequence}
	return done, nil
}

// receipt gives a repeat the first message's id with the checksums of its own body, or an SDK would reject the answer.
func receipt(message *store.Object, r *provider.Request) fields.Map {
	sent := checksums(r.Fields, "MD5OfMessageBody")
	sent["MessageId"], sent["SequenceNumber"] = message.ID, message.Fields["SequenceNumber"]
	return sent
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

func queued(s *store.Store, r *provider.Request) []*store.Object {
	return s.Where("message", func(o *store.Object) bool { return o.Fields.Text("QueueUrl") == r.Fields.Text("QueueUrl") })
}

// peekMessages shows the head of the queue. Unlike SQS it neither waits nor hides what it has shown.
func peekMessages(s *store.Store, r *provider.Request) (provider.Reply, *provider.Refusal) {
	all := queued(s, r)
	inJSON, inXML := []fields.Map{}, []fields.Map{}
	for _, o := range all[:min(len(all), int(max(r.Fields.Number("MaxNumberOfMessages"), 1)), 10)] {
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

func deleteMessage(s *store.Store, r *provider.Request) (provider.Change, *provider.Refusal) {
	answer := func(r *provider.Request) provider.Reply { return sqsReply(r, fields.Map{}, fields.Map{}) }
	message := s.Find("message", r.Fields.Text("ReceiptHandle"))
	if message == nil {
		return provider.Change{Answer: answer}, nil
	}
	s.Delete(message)
	return provider.Updated(message, answer), nil
}

func queueAttributes(s *store.Store, r *provider.Request) (provider.Reply, *provider.Refusal) {
	attributes := fields.Map{"FifoQueue": "true", "ApproximateNumberOfMessages": fmt.Sprint(len(queued(s, r)))}
	return sqsReply(r, fields.Map{"Attributes": attributes}, fields.Map{"Attribute": nameValuePairs(attributes)}), nil
}

const queuePath = "/123456789012/"

// listQueues shows those that hold a message. As every queue exists, it names one that fits if none does.
func listQueues(s *store.Store, r *provider.Request) (provider.Reply, *provider.Refusal) {
	prefix := r.Fields.Text("QueueNamePrefix")
	paths := map[string]bool{}
	for _, message := range s.All("message") {
		if queue := message.Fields.Text("QueueUrl"); !message.Background && strings.HasPrefix(path.Base(queue), prefix) {
			paths[queue] = true
		}
	}
	if len(paths) == 0 {
		paths[queuePath+strings.TrimSuffix(cmp.Or(prefix, "default"), ".fifo")+".fifo"] = true
	}
	var urls []string
	for _, queue := range slices.Sorted(maps.Keys(paths)) {
		urls = append(urls, r.Origin+queue)
	}
	return sqsReply(r, fields.Map{"QueueUrls": urls}, fields.Map{"QueueUrl": urls}), nil
}

func queueURL(_ *store.Store, r *provider.Request) (provider.Reply, *provider.Refusal) {
	result := fields.Map{"QueueUrl": r.Origin + queuePath + r.Fields.Text("QueueName")}
	return sqsReply(r, result, result), require(r, "QueueName")
}
