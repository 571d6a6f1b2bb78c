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
		{Name: "POST /{version}/{phone_number_id}/messages", Kind: "message", Check: checkMessage, Write: sendMessage},
		// The Graph API lets an app's default version stand in.
		{Name: "POST /{phone_number_id}/messages", Kind: "message", Check: checkMessage, Write: sendMessage},
	},
	Decode:     decodeGraph,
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
	case f.Text("to") == "":
		return provider.Invalidf("The parameter to is required.")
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
		return provider.Change{Answer: func(*provider.Request) provider.Reply {
			return provider.JSONReply(http.StatusOK, fields.Map{"success": true})
		}}, nil
	}
	to := r.Fields.Text("to")
	recipient := strings.Join(strings.FieldsFunc(to, func(c rune) bool { return !unicode.IsDigit(c) }), "")
	message := s.Add("message", s.NewID("wamid.HBg", 40), r.Fields.Clone())
	done := provider.Created(message, func(*provider.Request) provider.Reply {
		return provider.JSONReply(http.StatusOK, fields.Map{
			"messaging_product": "whatsapp",
			"contacts":          []fields.Map{{"input": to, "wa_id": recipient}},
			"messages":          []fields.Map{{"id": message.ID}},
		})
	})
	for _, word := range []string{"sent", "delivered"} {
		status := fields.Map{"id": message.ID, "status": word, "timestamp": strconv.FormatInt(s.Now().Unix(), 10), "recipient_id": recipient}
		if data := r.Fields.Text("biz_opaque_callback_data"); data != "" {
			status["biz_opaque_callback_data"] = data
		}
		value := fields.Map{
			"messaging_product": "whatsapp",
			"metadata":          fields.Map{"display_phone_number": "15550100000", "phone_number_id": r.PathParams["phone_number_id"]},
			"statuses":          []any{status},
		}
		done.Events = append(done.Events, provider.Event{ID: message.ID + ":" + word, Type: word, Body: fields.Map{
			"object": "whatsapp_business_account",
			"entry":  []any{fields.Map{"id": "100000000000001", "changes": []any{fields.Map{"field": "messages", "value": value}}}},
		}})
	}
	return done, nil
}

var graphCodes = map[provider.Reason]int{
	provider.Unauthorised: 190,
	provider.Throttled:    130429,
	provider.Declined:     131047,
	provider.Unavailable:  131016,
	provider.ServerError:  131000,
}

func refuseGraph(r *provider.Request, f provider.Refusal) provider.Reply {
	code := cmp.Or(graphCodes[f.Reason], 100)
	if f.Reason == provider.Declined {
		f.Message = "More than 24 hours have passed since the recipient last replied."
	}
	return provider.JSONReply(f.Status, fields.Map{"error": fields.Map{
		"message": "(#" + strconv.Itoa(code) + ") " + f.Message, "type": "OAuthException", "code": code,
		"error_data": fields.Map{"messaging_product": "whatsapp", "details": f.Message}, "fbtrace_id": r.ID[:22],
	}})
}
