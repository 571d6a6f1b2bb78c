package fake

import (
	"cmp"
	_ "embed"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strconv"

	"github.com/retrydrill/retrydrill/internal/fake/store"
	"github.com/retrydrill/retrydrill/internal/fields"
)

const (
	accountObject = "v2.core.account"
	thinEvent     = "v2.core.event"
	meterEvent    = "v2.billing.meter_event"
)

//go:embed contracts/stripe-v2.yaml
var v2YAML string

var stripeV2Dialect = &dialect{
	name: "stripe-v2",
	yaml: v2YAML,
	routes: []providerRoute{
		{name: "POST /v2/core/accounts", kind: "account", check: checkMetadataV2, write: createAccount},
		{name: "POST /v2/core/accounts/{id}", kind: "account_update", check: checkMetadataV2, write: updateAccount},
		{name: "POST /v2/billing/meter_events", kind: "meter_event", check: checkMeterEvent, write: createMeterEvent},
		{name: "GET /v2/core/accounts/{id}", kind: "account", read: retrieveV2(accountObject)},
		{name: "GET /v2/core/events/{id}", read: retrieveV2(thinEvent)},
		{name: "GET /v2/core/accounts", kind: "account", read: listAccounts, lists: true, lags: true, largestPage: largestStripePage},
	},
	decode: func(r *request) *refusal {
		if r.header.Get("Stripe-Version") == "" {
			return invalidf("API v2 requests need a Stripe-Version header, such as %s.", stripeVersion)
		}
		return decodeJSON(r)
	},
	refuse:     refuseStripeV2,
	authorised: hasCredential,
	stamp:      stampStripe,
	existing: map[string]func(*store.Store, fields.Map) *refusal{
		"account": func(s *store.Store, f fields.Map) *refusal {
			newAccount(s, f.Text("id"), f)
			return nil
		},
	},
}

var stripeV2Errors = map[reason]struct{ kind, code string }{
	invalid:      {"invalid_request_error", "invalid_fields"},
	unauthorised: {"invalid_request_error", "unauthorized"},
	unrouted:     {"invalid_request_error", "not_found"},
	notFound:     {"invalid_request_error", "not_found"},
	mismatch:     {"idempotency_error", "idempotency_error"},
	inFlight:     {"invalid_request_error", "idempotency_key_in_use"},
	declined:     {"invalid_request_error", "account_create_activation_required"},
	throttled:    {"rate_limit", "rate_limit"},
	unavailable:  {"api_error", "service_unavailable"},
	serverError:  {"api_error", "internal_error"},
}

func refuseStripeV2(_ *request, f refusal) reply {
	words := stripeV2Errors[f.reason]
	return jsonReply(f.status, fields.Map{"error": fields.Map{"type": words.kind, "code": cmp.Or(f.code, words.code), "message": f.message}})
}

// checkMetadataV2 allows null, which is how API v2 unsets a key.
func checkMetadataV2(r *request) *refusal {
	for _, value := range r.fields.Child("metadata") {
		if _, ok := value.(string); !ok && value != nil {
			return invalidf("Metadata values must be strings.")
		}
	}
	return nil
}

func newAccount(s *store.Store, id string, sent fields.Map) *store.Object {
	account := s.Add(accountObject, id, fields.Map{
		"id": id, "object": accountObject, "created": s.Now().UTC().Format(millisecondTime), "livemode": false,
		"applied_configurations": []any{}, "metadata": fields.Map{},
	})
	setAccountFields(account, sent)
	return account
}

func setAccountFields(account *store.Object, sent fields.Map) {
	for _, name := range []string{"display_name", "contact_email", "contact_phone", "dashboard"} {
		if sent.Has(name) {
			account.Fields[name] = sent.Text(name)
		}
	}
	// These are kept, so that changing them is an effect, but shown only when a request includes them.
	for _, name := range includable {
		if sent.Child(name) != nil {
			account.Fields.Merge(fields.Map{name: sent[name]})
		}
	}
	metadata := account.Fields.Child("metadata")
	maps.Copy(metadata, sent.Child("metadata"))
	maps.DeleteFunc(metadata, func(_ string, value any) bool { return value == nil })
}

var includable = []string{"configuration", "defaults", "identity"}

func shownV2(o *store.Object, r *request) fields.Map {
	f, sent := maps.Clone(o.Fields), r.parameters()
	for _, name := range includable {
		if sent["include"] != name && !slices.Contains(sent.Items("include"), any(name)) {
			delete(f, name)
		}
	}
	return f
}

func showV2(o *store.Object) func(*request) reply {
	return func(r *request) reply { return jsonReply(http.StatusOK, shownV2(o, r)) }
}

func createAccount(s *store.Store, r *request) (change, *refusal) {
	account := newAccount(s, s.Mint("acct_", 16), r.fields)
	done := created(account, showV2(account))
	done.events = []providerEvent{accountEvent(s, r, "created", account)}
	return done, nil
}

func updateAccount(s *store.Store, r *request) (change, *refusal) {
	account, refused := findV2(s, accountObject, r)
	if refused != nil {
		return change{}, refused
	}
	before := fields.JSON(account.Fields)
	if setAccountFields(account, r.fields); fields.JSON(account.Fields) == before {
		return change{answer: showV2(account)}, nil
	}
	done := updated(account, showV2(account))
	done.events = []providerEvent{accountEvent(s, r, "updated", account)}
	return done, nil
}

func accountEvent(s *store.Store, r *request, what string, account *store.Object) providerEvent {
	id, what := s.Mint("evt_", 24), accountObject+"."+what
	body := fields.Map{
		"id": id, "object": thinEvent, "type": what, "created": s.Now().UTC().Format(millisecondTime), "livemode": false,
		"related_object": fields.Map{"id": account.ID, "type": accountObject, "url": "/v2/core/accounts/" + account.ID},
		"reason":         fields.Map{"type": "request", "request": fields.Map{"id": stripeRequestID(r.id), "idempotency_key": r.key}},
	}
	s.Add(thinEvent, id, body)
	return providerEvent{ID: id, Type: what, body: body}
}

func checkMeterEvent(r *request) *refusal {
	if r.fields.Text("event_name") == "" || r.fields.Child("payload") == nil {
		return invalidf("A meter event needs event_name and payload.")
	}
	return nil
}

func createMeterEvent(s *store.Store, r *request) (change, *refusal) {
	id := cmp.Or(r.fields.Text("identifier"), s.Mint("", 32))
	if len(s.Where(meterEvent, func(o *store.Object) bool { return o.ID == id && (s.Elapsed()-o.Born).Hours() < 24 })) > 0 {
		return change{}, invalidf("An event already exists with identifier %s.", id).coded("duplicate_meter_event", "")
	}
	now := s.Now().UTC().Format(millisecondTime)
	event := s.Add(meterEvent, id, fields.Map{
		"object": meterEvent, "created": now, "livemode": false, "identifier": id, "event_name": r.fields.Text("event_name"),
		"payload": r.fields.Child("payload").Clone(), "timestamp": cmp.Or(r.fields.Text("timestamp"), now),
	})
	done := created(event, showV2(event))
	done.silent = true
	return done, nil
}

func findV2(s *store.Store, kind string, r *request) (*store.Object, *refusal) {
	if o := s.Find(kind, r.pathParams["id"]); o != nil {
		return o, nil
	}
	return nil, refusef(notFound, http.StatusNotFound, "No such %s: '%s'.", kind, r.pathParams["id"])
}

func retrieveV2(kind string) func(*store.Store, *request) (reply, *refusal) {
	return func(s *store.Store, r *request) (reply, *refusal) {
		o, refused := findV2(s, kind, r)
		if refused != nil {
			return reply{}, refused
		}
		return showV2(o)(r), nil
	}
}

func listAccounts(s *store.Store, r *request) (reply, *refusal) {
	size, refused := stripePageSize(r.parameters())
	if refused != nil {
		return reply{}, refused
	}
	all := s.All(accountObject)
	slices.Reverse(all)
	cursor := r.query.Get("page")
	items, next, known := store.Page(all, cursor, size)
	if !known {
		return reply{}, invalidf("The page is not one that a list gave out.")
	}
	link := func(cursor string) string {
		return r.path + "?" + url.Values{"limit": {strconv.Itoa(size)}, "page": {cursor}}.Encode()
	}
	data := make([]fields.Map, len(items))
	for i, account := range items {
		data[i] = shownV2(account, r)
	}
	list := fields.Map{"data": data, "next_page_url": nil, "previous_page_url": nil}
	if next != "" {
		list["next_page_url"] = link(next)
	}
	if at := slices.IndexFunc(all, func(o *store.Object) bool { return o.ID == cursor }); at >= size {
		list["previous_page_url"] = link(all[at-size].ID)
	} else if at >= 0 {
		list["previous_page_url"] = link("")
	}
	return jsonReply(http.StatusOK, list), nil
}
