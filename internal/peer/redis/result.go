package redis

import (
	"slices"
	"strings"

	"github.com/mediocregopher/radix/v4/resp"
	"github.com/mediocregopher/radix/v4/resp/resp3"

	"github.com/retrydrill/retrydrill/internal/history"
)

// resultOf reads a reply. Redis makes every change final at once.
func resultOf(reply resp3.RawMessage, changed bool) history.Result {
	r := history.Result{Changed: changed, Committed: changed}
	if changed || shows(reply) {
		r.Rows = 1
	}
	line, _, _ := strings.Cut(string(reply[1:min(len(reply), 300)]), "\r")
	switch prefix := resp3.Prefix(reply[0]); {
	case prefix == resp3.SimpleErrorPrefix:
		r.Text = line
		r.Code, _, _ = strings.Cut(line, " ")
	case prefix == resp3.SimpleStringPrefix || prefix == resp3.NumberPrefix:
		r.Text = line
	case reply.IsNull() || reply.IsEmpty():
		r.Text = "nothing"
	case prefix == resp3.ArrayHeaderPrefix:
		r.Text = "a list of " + line
	default:
		r.Text = "a value"
	}
	return r
}

// shows reports whether a reply has any data in it, as that to a poll has which found work.
func shows(reply resp3.RawMessage) bool {
	if reply.IsNull() || reply.IsEmpty() {
		return false
	}
	switch resp3.Prefix(reply[0]) {
	case resp3.SimpleStringPrefix, resp3.SimpleErrorPrefix:
		return false
	case resp3.NumberPrefix:
		return reply[1] != '0' && reply[1] != '-'
	case resp3.ArrayHeaderPrefix:
		var elements []resp3.RawMessage
		return reply.UnmarshalInto(&elements, resp.NewOpts()) != nil || slices.ContainsFunc(elements, shows)
	}
	return true
}
