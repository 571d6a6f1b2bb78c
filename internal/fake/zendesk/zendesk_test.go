package zendesk_test

import (
	"fmt"
	"net/url"
	"testing"

	"github.com/retrydrill/retrydrill/internal/fake/faketest"
	"github.com/retrydrill/retrydrill/internal/history"
)

func TestTickets(t *testing.T) {
	g := faketest.New(t, "zendesk")
	create := `{"ticket":{"subject":"Printer on fire","external_id":"op-1","tags":["hot"],"custom_fields":[{"id":9,"value":"v"}],"comment":{"body":"help"}}}`
	id := g.Do("POST /api/v2/tickets", create, faketest.KeyHeader, "k").Effect.ID
	g.Do("POST /api/v2/tickets.json", create, faketest.KeyHeader, "k").Is(history.Replayed, 201)
	g.Do("POST /api/v2/tickets", `{"ticket":{}}`).Is(history.Invalid, 422)

	g.Do("PUT /api/v2/tickets/"+id+".json", `{"ticket":{"status":"open"}}`).Is(history.Committed, 200)
	g.Do("PUT /api/v2/tickets/"+id, `{"ticket":{"status":"open"}}`).Is(history.Unchanged, 200)
	for range 2 {
		x := g.Do("PUT /api/v2/tickets/"+id, `{"ticket":{"comment":{"body":"more"}}}`, faketest.KeyHeader, "j").Is(history.Committed, 200)
		faketest.Equal(t, "the ignored key", x.Call().IgnoredKey, "j")
	}
	g.Do("GET /api/v2/tickets/"+id+"/comments", "").Has("count", "3")
	faketest.Equal(t, "the keyless writes", fmt.Sprint(g.Contract.Facts().Keyless), "[PUT /api/v2/tickets/{id} DELETE /api/v2/tickets/{id}]")

	g.Crowd()
	g.Do("GET /api/v2/tickets", "").Has("tickets.0.custom_fields.0.id", "9")
	g.Do("GET /api/v2/tickets?external_id=op-1", "").Has("count", "1", "tickets.0.id", id)
	for query, want := range map[string]string{
		"type:ticket external_id:op-1": "1", `tags:hot status<solved "on fire"`: "1", "subject:printer created>=2030-01-02": "1",
		"custom_field_9:v": "1", "tags:hot -status:open": "0", "help created>2030-01-02": "0",
	} {
		g.Do("GET /api/v2/search?query="+url.QueryEscape(query), "").Has("count", want)
	}
	for next, path := range map[string]string{"/api/v2/tickets?page[size]=50": "links.next", "/api/v2/tickets": "next_page"} {
		seen := map[string]bool{}
		for next != "" {
			page := g.Do("GET "+next, "").Is(history.Read, 200).JSON()
			for _, ticket := range page.Members("tickets") {
				seen[ticket.Text("id")] = true
			}
			next = page.Text(path)
		}
		faketest.Equal(t, "tickets, and the real one among them", fmt.Sprint(len(seen), seen[id]), "203 true")
	}
}

func TestASafeUpdateWithAStaleStampIsRefused(t *testing.T) {
	g := faketest.New(t, "zendesk")
	created := g.Do("POST /api/v2/tickets", `{"ticket":{"comment":{"body":"help"}}}`)
	update := func(stamp string) faketest.Exchange {
		return g.Do("PUT /api/v2/tickets/"+created.Effect.ID, fmt.Sprintf(`{"ticket":{"comment":{"body":"more"},"safe_update":true,"updated_stamp":%q}}`, stamp))
	}
	stamp := created.JSON().Text("ticket.updated_at")
	first := update(stamp).Is(history.Committed, 200)
	update(stamp).Is(history.Invalid, 409).Has("error", "UpdateConflict") // in the same second
	update("").Is(history.Invalid, 400).Says("updated_stamp")
	update(first.JSON().Text("ticket.updated_at")).Is(history.Committed, 200)
	g.Do("GET /api/v2/tickets/"+created.Effect.ID+"/comments", "").Has("count", "3")
}

func TestAWriteHasItsAudit(t *testing.T) {
	g := faketest.New(t, "zendesk")
	created := g.Do("POST /api/v2/tickets", `{"ticket":{"subject":"fire","comment":{"body":"help"}}}`)
	id := created.Effect.ID
	created.Has("audit.ticket_id", id, "audit.events.0.body", "help", "audit.events.1.type", "Create", "audit.events.1.value", "fire")
	g.Do("PUT /api/v2/tickets/"+id, `{"ticket":{"status":"open"}}`).
		Has("audit.events.0.field_name", "status", "audit.events.0.previous_value", "new", "audit.events.1", "")
	g.Do("PUT /api/v2/tickets/"+id, `{"ticket":{"status":"open"}}`).Has("audit.ticket_id", id).Says(`"events":[]`)
	g.Do("GET /api/v2/tickets/"+id, "").Has("audit", "")
}

func TestSearchServesSyntaxOrNamesIt(t *testing.T) {
	g := faketest.New(t, "zendesk")
	for _, ticket := range []string{`"subject":"x","tags":["a","b"],"priority":"high"`, `"subject":"y","tags":["a"],"priority":"low"`, `"subject":"z"`} {
		id := g.Do("POST /api/v2/tickets", `{"ticket":{`+ticket+`,"description":"ref:1"}}`).Effect.ID
		g.Do("PUT /api/v2/tickets/"+id, `{"ticket":{"comment":{"body":"answered"}}}`)
	}
	search := func(query string) faketest.Exchange {
		return g.Do("GET /api/v2/search?query="+url.QueryEscape(query), "")
	}
	for query, want := range map[string]string{
		`tags:"a b"`: "x", "tags:b tags:a": "xy", "tags:a -tags:b": "y", "tags:none": "z", "tags:*": "xy", "status:open status:new": "xyz",
		"tags:a order_by:created": "yx", "order_by:priority sort:asc": "zyx", "priority>low": "x", "ref:1": "xyz", "answer*": "xyz", "tags:c": "",
	} {
		got := ""
		for _, ticket := range search(query).Is(history.Read, 200).JSON().Members("results") {
			got += ticket.Text("subject")
		}
		faketest.Equal(t, query, got, want)
	}
	for _, term := range []string{"assignee:me", "created>4hours", "type:user", "status:done", "tags:a,b", "tags>a", "a*b", "sort:up", "OR", `"open`, "comment:x"} {
		search("tags:a "+term).Is(history.Invalid, 400).Has("description",
			"retrydrill's zendesk destination lacks "+term+" in a search. See internal/fake/README.md for what it has.")
	}
	search("order_by:commented").Is(history.Invalid, 400).Says("sorting by commented")
}

func FuzzSearch(f *testing.F) {
	f.Add(`-tags:"a b" created>2030-01-02 order_by:status custom_field_1:x*`)
	f.Fuzz(func(t *testing.T, query string) {
		g := faketest.New(t, "zendesk")
		g.Do("POST /api/v2/tickets", `{"ticket":{"tags":["a"],"description":"x"}}`)
		if status := g.Do("GET /api/v2/search?query="+url.QueryEscape(query), "").Response().Status; status != 200 && status != 400 {
			t.Errorf("the status is %d", status)
		}
	})
}
