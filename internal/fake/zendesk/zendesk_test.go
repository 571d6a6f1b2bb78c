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
