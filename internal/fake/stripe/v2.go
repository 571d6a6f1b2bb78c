package stripe

import (
	"cmp"
	_ "embed"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/retrydrill/retrydrill/internal/fake/provider"
	"github.com/retrydrill/retrydrill/internal/fake/store"
	"github.com/retrydrill/retrydrill/internal/fields"
)

const (
	accountObject = "v2.core.account"
	thinEvent     = "v2.core.event"
	meterEvent    = "v2.billing.meter_event"
)

//go:embed stripe-v2.yaml
var v2YAML string

// V2 has accounts and meter events, and takes JSON.
var V2 = &provider.Dialect{
	Name: "stripe-v2",
	YAML: v2YAML,
	Routes: []provider.Route{
		{Name: "POST /v2/core/accounts", Kind: "account", Check: checkMetadataV2, Write: createAccount},
		{Name: "POST /v2/core/accounts/{id}", Kind: "account_update", Check: checkMetadataV2, Write: updateAccount},
		{Name: "POST /v2/billing/meter_events", Kind: "meter_event", Check: checkMeterEvent, Write: createMeterEvent},
		{Name: "GET /v2/core/accounts/{id}", Kind: "account", Read: retrieveV2(accountObject)},
		{Name: "GET /v2/core/events/{id}", Read: retrieveV2(thinEvent)},
		{Name: "GET /v2/core/accounts", Kind: "account", Read: listAccounts, Lists: true, Lags: true, LargestPage: largestPage},
	},
	Envelope: thinEventOf,
	Decode: func(r *provider.Request) *provider.Refusal {
		if r.Header.Get("Stripe-Version") == "" {
			return provider.Invalidf("API v2 requests need a Stripe-Version header, such as %s.", apiVersion)
		}
		return provider.DecodeJSON(r)
	},
	Refuse:     refuseV2,
	Authorised: provider.HasCredential,
	AddHeaders: addHeaders,
	Existing: map[string]func(*store.Store, fields.Map) *provider.Refusal{
		"account": func(s *store.Store, f fields.Map) *provider.Refusal {
			newAccount(s, f.Text("id"), f)
			return nil
		},
	},
}

var v2Errors = map[provider.Reason]struct{ kind, code string }{
	provider.Invalid:      {"invalid_request_error", "invalid_fields"},
	provider.Unauthorised: {"invalid_request_error", "unauthorized"},
	provider.Unrouted:     {"invalid_request_error", "not_found"},
	provider.NotFound:     {"invalid_request_error", "not_found"},
	provider.Mismatch:     {"idempotency_error", "idempotency_error"},
	provider.InFlight:     {"invalid_request_error", "idempotency_key_in_use"},
	provider.Declined:     {"invalid_request_error", "account_create_activation_required"},
	provider.Throttled:    {"rate_limit", "rate_limit"},
	provider.Unavailable:  {"api_error", "service_unavailable"},
	provider.ServerError:  {"api_error", "internal_error"},
}

func refuseV2(_ *provider.Request, f provider.Refusal) provider.Reply {
	words := v2Errors[f.Reason]
	return provider.JSONReply(f.Status, fields.Map{"error": fields.Map{"type": words.kind, "code": cmp.Or(f.Code, words.code), "message": f.Message}})
}

// checkMetadataV2 allows null, which is how API v2 unsets a key.
func checkMetadataV2(r *provider.Request) *provider.Refusal {
	for _, value := range r.Fields.Child("metadata") {
		if _, ok := value.(string); !ok && value != nil {
			return provider.Invalidf("Metadata values must be strings.")
		}
	}
	return nil
}

func newAccount(s *store.Store, id string, sent fields.Map) *store.Object {
	account := s.Add(accountObject, id, fields.Map{
		"id": id, "object": accountObject, "created": s.Now().UTC().Format(provider.MillisecondTime), "livemode": false,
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

func shownV2(o *store.Object, r *provider.Request) fields.Map {
	f, sent := maps.Clone(o.Fields), r.Parameters()
	for _, name := range includable {
		if sent["include"] != name && !slices.Contains(sent.Items("include"), any(name)) {
			delete(f, name)
		}
	}
	return f
}

func showV2(o *store.Object) func(*provider.Request) provider.Reply {
	return func(r *provider.Request) provider.Reply { return provider.JSONReply(http.StatusOK, shownV2(o, r)) }
}

func createAccount(s *store.Store, r *provider.Request) (provider.Change, *provider.Refusal) {
	account := newAccount(s, s.NewID("acct_", 16), r.Fields)
	done := provider.Created(account, showV2(account))
	done.Events = []provider.Event{accountEvent(s, r, "created", account)}
	return done, nil
}

func updateAccount(s *store.Store, r *provider.Request) (provider.Change, *provider.Refusal) {
	account, refused := findV2(s, accountObject, r)
	if refused != nil {
		return provider.Change{}, refused
	}
	before := fields.JSON(account.Fields)
	setAccountFields(account, r.Fields)
	if fields.JSON(account.Fields) == before {
		return provider.Change{Answer: showV2(account)}, nil
	}
	done := provider.Updated(account, showV2(account))
	done.Events = []provider.Event{accountEvent(s, r, "updated", account)}
	return done, nil
}

func accountEvent(s *store.Store, r *provider.Request, what string, account *store.Object) provider.Event {
	return thinEventOf(s, r, accountObject+"."+what, account)
}

// thinEventOf takes the object to be found under the path of the request.
func thinEventOf(s *store.Store, r *provider.Request, what string, o *store.Object) provider.Event {
	id := s.NewID("evt_", 24)
	collection, _, _ := strings.Cut(r.Path, "/"+o.ID)
	body := fields.Map{
		"id": id, "object": thinEvent, "type": what, "created": s.Now().UTC().Format(provider.MillisecondTime), "livemode": false,
		"related_object": fields.Map{"id": o.ID, "type": cmp.Or(o.Fields.Text("object"), o.Kind), "url": collection + "/" + o.ID},
		"reason":         fields.Map{"type": "request", "request": fields.Map{"id": requestID(r.ID), "idempotency_key": r.Key}},
	}
	s.Add(thinEvent, id, body)
	return provider.Event{ID: id, Type: what, Body: body}
}

func checkMeterEvent(r *provider.Request) *provider.Refusal {
	if r.Fields.Text("event_name") == "" || r.Fields.Child("payload") == nil {
		return provider.Invalidf("A meter event needs event_name and payload.")
	}
	return nil
}

func createMeterEvent(s *store.Store, r *provider.Request) (provider.Change, *provider.Refusal) {
	id := cmp.Or(r.Fields.Text("identifier"), s.NewID("", 32))
	if refused := checkIdentifier(s, s.All(meterEvent), id); refused != nil {
		return provider.Change{}, refused
	}
	now := s.Now().UTC().Format(provider.MillisecondTime)
	event := s.Add(meterEvent, id, fields.Map{
		"object": meterEvent, "created": now, "livemode": false, "identifier": id, "event_name": r.Fields.Text("event_name"),
		"payload": r.Fields.Child("payload").Clone(), "timestamp": cmp.Or(r.Fields.Text("timestamp"), now),
	})
	done := provider.Created(event, showV2(event))
	done.Silent = true
	return done, nil
}

func findV2(s *store.Store, kind string, r *provider.Request) (*store.Object, *provider.Refusal) {
	if o := s.Find(kind, r.PathParams["id"]); o != nil {
		return o, nil
	}
	return nil, provider.Refusef(provider.NotFound, http.StatusNotFound, "No such %s: '%s'.", kind, r.PathParams["id"])
}

func retrieveV2(kind string) func(*store.Store, *provider.Request) (provider.Reply, *provider.Refusal) {
	return func(s *store.Store, r *provider.Request) (provider.Reply, *provider.Refusal) {
		o, refused := findV2(s, kind, r)
		if refused != nil {
			return provider.Reply{}, refused
		}
		return showV2(o)(r), nil
	}
}

func listAccounts(s *store.Store, r *provider.Request) (provider.Reply, *provider.Refusal) {
	size, refused := pageSize(r.Parameters())
	if refused != nil {
		return provider.Reply{}, refused
	}
	all := s.All(accountObject)
	slices.Reverse(all)
	cursor := r.Query.Get("page")
	items, next, known := store.Page(all, cursor, size)
	if !known {
		return provider.Reply{}, provider.Invalidf("The page is not one that a list gave out.")
	}
	link := func(cursor string) string {
		return r.Path + "?" + url.Values{"limit": {strconv.Itoa(size)}, "page": {cursor}}.Encode()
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
	return provider.JSONReply(http.StatusOK, list), nil
}
