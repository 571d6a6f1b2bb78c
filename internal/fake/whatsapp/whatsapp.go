// Package whatsapp fakes the WhatsApp Cloud API.
package whatsapp

import (
	"cmp"
	_ "embed"
	"encoding/json"
	"net/http"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/retrydrill/retrydrill/internal/fake/provider"
	"github.com/retrydrill/retrydrill/internal/fake/store"
	"github.com/retrydrill/retrydrill/internal/fields"
)

//go:embed whatsapp.yaml
var contractYAML string

// Dialect sends messages, and tells of their statuses.
var Dialect = &provider.Dialect{
	Name: "whatsapp",
	YAML: contractYAML,
	Routes: []provider.Route{
		{Name: "POST /{version}/{phone_number_id}/messages", Kind: "message", Check: checkMessage, Write: sendMessage, DeclineLater: failMessage},
		// The Graph API lets an app's default version stand in.
		{Name: "POST /{phone_number_id}/messages", Kind: "message", Check: checkMessage, Write: sendMessage, DeclineLater: failMessage},
	},
	Decode:     decodeGraph,
	Envelope:   ownEvent,
	Refuse:     refuseGraph,
	Authorised: func(r *provider.Request) bool { return provider.HasCredential(r) || r.HasToken },
}

func decodeGraph(r *provider.Request) *provider.Refusal {
	refused := provider.DecodeJSONOrForm(r)
	// A token among the parameters is a credential, and must not be recorded as content.
	r.HasToken = r.Parameters().Text("access_token") != ""
	r.Query.Del("access_token")
	delete(r.Fields, "access_token")
	// In a form, the content is JSON in a string.
	kind := messageType(r)
	var content fields.Map
	if text, ok := r.Fields[kind].(string); ok && json.Unmarshal([]byte(text), &content) == nil {
		r.Fields[kind] = content
	}
	return refused
}

func messageType(r *provider.Request) string {
	return strings.ToLower(cmp.Or(r.Fields.Text("type"), "text"))
}

func isReadReceipt(r *provider.Request) bool {
	return r.Fields.Text("status") == "read" && r.Fields.Has("message_id")
}

func checkMessage(r *provider.Request) *provider.Refusal {
	f, kind := r.Fields, messageType(r)
	switch {
	case !strings.EqualFold(f.Text("messaging_product"), "whatsapp"):
		return provider.Invalidf("The parameter messaging_product is required and must be whatsapp.")
	case isReadReceipt(r):
		return nil
	case f.Text("to")+f.Text("recipient") == "":
		return provider.Invalidf("The parameter to is required, or recipient with a user's id.")
	case kind == "text" && f.Text("text.body") == "":
		return provider.Invalidf("The parameter text['body'] is required.")
	case !f.Has(kind):
		return provider.Invalidf("The parameter %s is required.", kind)
	case utf8.RuneCountInString(f.Text("text.body")) > 4096:
		return provider.Invalidf("Param text['body'] must be at most 4096 characters long.")
	case utf8.RuneCountInString(f.Text("biz_opaque_callback_data")) > 512:
		return provider.Invalidf("Param biz_opaque_callback_data must be at most 512 characters long.")
	}
	return nil
}

func sendMessage(s *store.Store, r *provider.Request) (provider.Change, *provider.Refusal) {
	if isReadReceipt(r) {
		return provider.Change{Answer: markedRead}, nil
	}
	message := s.Add("message", s.NewID("wamid.HBg", 40), r.Fields.Clone())
	done := provider.Created(message, accepted(message.ID))
	for _, word := range []string{"sent", "delivered"} {
		done.Events = append(done.Events, statusEvent(s, r, fields.Map{"id": message.ID, "status": word}))
	}
	return done, nil
}

// failMessage accepts a message, and tells only in its status that it was not sent.
func failMessage(s *store.Store, r *provider.Request) provider.Change {
	if isReadReceipt(r) {
		return provider.Change{Answer: markedRead}
	}
	id := s.NewID("wamid.HBg", 40)
	failure := fields.Map{
		"code": 131047, "title": "Re-engagement message", "message": "Re-engagement message",
		"error_data": fields.Map{"details": "More than 24 hours have passed since the recipient last replied."},
	}
	event := statusEvent(s, r, fields.Map{"id": id, "status": "failed", "errors": []any{failure}})
	return provider.Change{Answer: accepted(id), Events: []provider.Event{event}}
}

func markedRead(*provider.Request) provider.Reply {
	return provider.JSONReply(http.StatusOK, fields.Map{"success": true})
}

// recipientOf returns a message's phone number, if it names one, and the user's id. A number wins over an id.
func recipientOf(r *provider.Request) (phone, user string) {
	if r.Fields.Text("to") == "" {
		return "", r.Fields.Text("recipient")
	}
	phone = strings.Join(strings.FieldsFunc(r.Fields.Text("to"), func(c rune) bool { return !unicode.IsDigit(c) }), "")
	return phone, "US.1000" + phone
}

func accepted(id string) func(*provider.Request) provider.Reply {
	return func(r *provider.Request) provider.Reply {
		phone, user := recipientOf(r)
		contact := fields.Map{"input": user, "user_id": user}
		if to := r.Fields.Text("to"); to != "" {
			contact = fields.Map{"input": to, "wa_id": phone}
		}
		return provider.JSONReply(http.StatusOK, fields.Map{
			"messaging_product": "whatsapp", "contacts": []fields.Map{contact}, "messages": []fields.Map{{"id": id}},
		})
	}
}

// statusEvent completes a status that has its id and its word.
func statusEvent(s *store.Store, r *provider.Request, status fields.Map) provider.Event {
	phone, user := recipientOf(r)
	contact := fields.Map{"profile": fields.Map{"name": "Customer"}, "user_id": user}
	status["timestamp"], status["recipient_user_id"] = strconv.FormatInt(s.Now().Unix(), 10), user
	if r.Fields.Text("to") != "" {
		contact["wa_id"], status["recipient_id"] = phone, phone
	}
	if data := r.Fields.Text("biz_opaque_callback_data"); data != "" {
		status["biz_opaque_callback_data"] = data
	}
	value := fields.Map{
		"messaging_product": "whatsapp",
		"metadata":          fields.Map{"display_phone_number": "15550100000", "phone_number_id": r.PathParams["phone_number_id"]},
		"contacts":          []any{contact},
		"statuses":          []any{status},
	}
	return provider.Event{ID: status.Text("id") + ":" + status.Text("status"), Type: status.Text("status"), Body: envelope("messages", value)}
}

// ownEvent tells of an object of a contract's own route. Its type is the name of the field that changed.
func ownEvent(s *store.Store, _ *provider.Request, what string, o *store.Object) provider.Event {
	return provider.Event{ID: s.NewID("change_", 16), Type: what, Body: envelope(what, o.Fields.Clone())}
}

func envelope(field string, value fields.Map) fields.Map {
	return fields.Map{
		"object": "whatsapp_business_account",
		"entry":  []any{fields.Map{"id": "100000000000001", "changes": []any{fields.Map{"field": field, "value": value}}}},
	}
}

var graphCodes = map[provider.Reason]int{
	provider.Unauthorised: 190,
	provider.Throttled:    130429,
	provider.Declined:     131030,
	provider.Unavailable:  131016,
	provider.ServerError:  131000,
}

func refuseGraph(r *provider.Request, f provider.Refusal) provider.Reply {
	code := cmp.Or(graphCodes[f.Reason], 100)
	if f.Reason == provider.Declined {
		f.Message = "Recipient phone number not in allowed list"
	}
	return provider.JSONReply(f.Status, fields.Map{"error": fields.Map{
		"message": "(#" + strconv.Itoa(code) + ") " + f.Message, "type": "OAuthException", "code": code,
		"error_data": fields.Map{"messaging_product": "whatsapp", "details": f.Message}, "fbtrace_id": r.ID[:22],
	}})
}
