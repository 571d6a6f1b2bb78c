package aws

import (
	"maps"

	"github.com/retrydrill/retrydrill/internal/fake/provider"
	"github.com/retrydrill/retrydrill/internal/fields"
)

const maxEntries = 10

// entriesOf reads a batch in either protocol.
func entriesOf(r *provider.Request) []fields.Map {
	return append(r.Fields.Members("Entries"), r.Fields.Members("SendMessageBatchRequestEntry")...)
}

// splitMessages makes a SendMessage of each entry. An entry's Id only pairs it with its result, so it is no parameter.
func splitMessages(r *provider.Request) ([]*provider.Request, *provider.Refusal) {
	entries := entriesOf(r)
	switch {
	case len(entries) == 0:
		return nil, provider.Invalidf("The batch has no entries.").Coded("EmptyBatchRequest", "")
	case len(entries) > maxEntries:
		return nil, provider.Invalidf("A batch holds up to %d entries, not %d.", maxEntries, len(entries)).Coded("TooManyEntriesInBatchRequest", "")
	}
	var requests []*provider.Request
	taken := map[string]bool{}
	for _, entry := range entries {
		id := entry.Text("Id")
		if taken[id] {
			return nil, provider.Invalidf("Two entries have the Id %q.", id).Coded("BatchEntryIdsNotDistinct", "")
		}
		taken[id] = true
		single := *r
		single.Action, single.Fields = "SendMessage", fields.Map{}
		maps.Copy(single.Fields, entry)
		delete(single.Fields, "Id")
		single.Fields["QueueUrl"] = r.Fields["QueueUrl"]
		nameAttributes(single.Fields)
		requests = append(requests, &single)
	}
	return requests, nil
}

func joinMessages(r *provider.Request, entries []provider.Entry) provider.Reply {
	successful, failed := []fields.Map{}, []fields.Map{}
	for i, sent := range entriesOf(r) {
		if message := entries[i].Object; message != nil {
			successful = append(successful, receipt(message, entries[i].Request).Overlaid(fields.Map{"Id": sent.Text("Id")}))
		} else {
			failed = append(failed, fields.Map{"Id": sent.Text("Id"), "SenderFault": false, "Code": "InternalError", "Message": provider.EntryRefused})
		}
	}
	return sqsReply(r, fields.Map{"Successful": successful, "Failed": failed},
		fields.Map{"SendMessageBatchResultEntry": successful, "BatchResultErrorEntry": failed})
}
