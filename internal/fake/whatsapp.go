package fake

import (
	"cmp"
	_ "embed"
	"encoding/json"
	"net/http"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/retrydrill/retrydrill/internal/fake/store"
	"github.com/retrydrill/retrydrill/internal/fields"
)

//go:embed contracts/whatsapp.yaml
var whatsAppYAML string

var whatsAppDialect = &dialect{
	name: "whatsapp",
	yaml: whatsAppYAML,
	routes: []providerRoute{
		{name: "POST /{version}/{phone_number_id}/messages", kind: "message", check: checkWhatsApp, write: sendWhatsApp},
		// The Graph API lets an app's default version stand in.
		{name: "POST /{phone_number_id}/messages", kind: "message", check: checkWhatsApp, write: sendWhatsApp},
	},
	decode:     decodeGraph,
	refuse:     refuseGraph,
	authorised: func(r *request) bool { return hasCredential(r) || r.hasToken },
}

func decodeGraph(r *request) *refusal {
	refused := decodeJSONOrForm(r)
	// A token among the parameters is a credential, and must not be recorded as content.
	r.hasToken = r.parameters().Text("access_token") != ""
	r.query.Del("access_token")
	delete(r.fields, "access_token")
	// In a form, the content is JSON in a string.
	kind := whatsAppType(r)
	var content fields.Map
	if text, ok := r.fields[kind].(string); ok && json.Unmarshal([]byte(text), &content) == nil {
		r.fields[kind] = content
	}
	return refused
}

func whatsAppType(r *request) string { return strings.ToLower(cmp.Or(r.fields.Text("type"), "text")) }

func isReadReceipt(r *request) bool {
	return r.fields.Text("status") == "read" && r.fields.Has("message_id")
}

func checkWhatsApp(r *request) *refusal {
	f, kind := r.fields, whatsAppType(r)
	switch {
	case !strings.EqualFold(f.Text("messaging_product"), "whatsapp"):
		return invalidf("The parameter messaging_product is required and must be whatsapp.")
	case isReadReceipt(r):
		return nil
	case f.Text("to") == "":
		return invalidf("The parameter to is required.")
	case kind == "text" && f.Text("text.body") == "":
		return invalidf("The parameter text['body'] is required.")
	case !f.Has(kind):
		return invalidf("The parameter %s is required.", kind)
	case utf8.RuneCountInString(f.Text("text.body")) > 4096:
		return invalidf("Param text['body'] must be at most 4096 characters long.")
	case utf8.RuneCountInString(f.Text("biz_opaque_callback_data")) > 512:
		return invalidf("Param biz_opaque_callback_data must be at most 512 characters long.")
	}
	return nil
}

func sendWhatsApp(s *store.Store, r *request) (change, *refusal) {
	if isReadReceipt(r) {
		return change{answer: func(*request) reply { return jsonReply(http.StatusOK, fields.Map{"success": true}) }}, nil
	}
	to := r.fields.Text("to")
	recipient := strings.Join(strings.FieldsFunc(to, func(c rune) bool { return !unicode.IsDigit(c) }), "")
	message := s.Add("message", s.Mint("wamid.HBg", 40), r.fields.Clone())
	done := created(message, func(*request) reply {
		return jsonReply(http.StatusOK, fields.Map{
			"messaging_product": "whatsapp",
			"contacts":          []fields.Map{{"input": to, "wa_id": recipient}},
			"messages":          []fields.Map{{"id": message.ID}},
		})
	})
	for _, word := range []string{"sent", "delivered"} {
		status := fields.Map{"id": message.ID, "status": word, "timestamp": strconv.FormatInt(s.Now().Unix(), 10), "recipient_id": recipient}
		if data := r.fields.Text("biz_opaque_callback_data"); data != "" {
			status["biz_opaque_callback_data"] = data
		}
		value := fields.Map{
			"messaging_product": "whatsapp",
			"metadata":          fields.Map{"display_phone_number": "15550100000", "phone_number_id": r.pathParams["phone_number_id"]},
			"statuses":          []any{status},
		}
		done.events = append(done.events, providerEvent{ID: message.ID + ":" + word, Type: word, body: fields.Map{
			"object": "whatsapp_business_account",
			"entry":  []any{fields.Map{"id": "100000000000001", "changes": []any{fields.Map{"field": "messages", "value": value}}}},
		}})
	}
	return done, nil
}

var graphCodes = map[reason]int{unauthorised: 190, throttled: 130429, declined: 131047, unavailable: 131016, serverError: 131000}

func refuseGraph(r *request, f refusal) reply {
	code := cmp.Or(graphCodes[f.reason], 100)
	if f.reason == declined {
		f.message = "More than 24 hours have passed since the recipient last replied."
	}
	return jsonReply(f.status, fields.Map{"error": fields.Map{
		"message": "(#" + strconv.Itoa(code) + ") " + f.message, "type": "OAuthException", "code": code,
		"error_data": fields.Map{"messaging_product": "whatsapp", "details": f.message}, "fbtrace_id": r.id[:22],
	}})
}
