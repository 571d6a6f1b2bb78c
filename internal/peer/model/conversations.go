package model

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"time"

	"github.com/tidwall/gjson"

	"github.com/retrydrill/retrydrill/internal/history"
)

// conversation is an object of OpenAI's Conversations API.
type conversation struct {
	ID       string          `json:"id"`
	Object   string          `json:"object"`
	Created  int64           `json:"created_at"`
	Metadata json.RawMessage `json:"metadata"`

	items []item
}

// conversationRequest is a request to that API.
type conversationRequest struct {
	// path has placeholders for the ids.
	path       string
	id, itemID string
	query      url.Values
	body       gjson.Result
	route      conversationRoute
}

// conversationRoute gets the conversation that the path names, or nil if the path names none.
type conversationRoute func(*conversationRequest, *store, *conversation) history.Response

var conversationRoutes = map[string]conversationRoute{
	"POST /conversations":                        (*conversationRequest).create,
	"GET /conversations/{id}":                    (*conversationRequest).get,
	"POST /conversations/{id}":                   (*conversationRequest).update,
	"DELETE /conversations/{id}":                 (*conversationRequest).remove,
	"POST /conversations/{id}/items":             (*conversationRequest).addItems,
	"GET /conversations/{id}/items":              (*conversationRequest).listItems,
	"GET /conversations/{id}/items/{item_id}":    (*conversationRequest).getItem,
	"DELETE /conversations/{id}/items/{item_id}": (*conversationRequest).removeItem,
}

var conversationPath = regexp.MustCompile(`/conversations(?:/([^/]+)(?:(/items)(?:/([^/]+))?)?)?$`)

// conversationRequestOf returns nil for a request to any other route.
func conversationRequestOf(r *http.Request, body string) *conversationRequest {
	parts := conversationPath.FindStringSubmatch(r.URL.Path)
	if parts == nil {
		return nil
	}
	request := &conversationRequest{path: "/conversations", id: parts[1], itemID: parts[3], query: r.URL.Query(), body: gjson.Parse(body)}
	if request.id != "" {
		request.path += "/{id}" + parts[2]
	}
	if request.itemID != "" {
		request.path += "/{item_id}"
	}
	if request.route = conversationRoutes[r.Method+" "+request.path]; request.route == nil {
		return nil
	}
	return request
}

func (r *conversationRequest) serve(s *store) history.Response {
	c, known := s.conversations[r.id]
	if r.id != "" && !known {
		return notFound("conversation", r.id)
	}
	return r.route(r, s, c)
}

func (r *conversationRequest) create(s *store, _ *conversation) history.Response {
	items, err := s.resolve(itemsOf(r.body.Get("items")))
	if err != nil {
		return refused(http.StatusBadRequest, err.Error())
	}
	c := &conversation{ID: s.newID("conv_"), Object: "conversation", Created: time.Now().Unix(), Metadata: json.RawMessage("{}")}
	s.conversations[c.ID] = c
	s.add(c, items)
	return r.update(s, c)
}

func (*conversationRequest) get(_ *store, c *conversation) history.Response { return success(c) }

func (r *conversationRequest) update(_ *store, c *conversation) history.Response {
	if metadata := r.body.Get("metadata"); metadata.IsObject() {
		c.Metadata = json.RawMessage(metadata.Raw)
	}
	return success(c)
}

func (*conversationRequest) remove(s *store, c *conversation) history.Response {
	delete(s.conversations, c.ID)
	return success(struct {
		ID      string `json:"id"`
		Object  string `json:"object"`
		Deleted bool   `json:"deleted"`
	}{c.ID, "conversation.deleted", true})
}

func (r *conversationRequest) addItems(s *store, c *conversation) history.Response {
	items, err := s.resolve(itemsOf(r.body.Get("items")))
	if err != nil {
		return refused(http.StatusBadRequest, err.Error())
	}
	return success(pageOf(s.add(c, items), len(items)))
}

func (r *conversationRequest) listItems(_ *store, c *conversation) history.Response {
	limit, err := strconv.Atoi(cmp.Or(r.query.Get("limit"), "20"))
	if err != nil || limit < 1 || limit > 100 {
		return refused(http.StatusBadRequest, "limit must be a number from 1 to 100")
	}
	items := slices.Clone(c.items)
	if r.query.Get("order") != "asc" {
		slices.Reverse(items)
	}
	if after := r.query.Get("after"); after != "" {
		at := indexOf(items, after)
		if at < 0 {
			return notFound("item", after)
		}
		items = items[at+1:]
	}
	return success(pageOf(items, limit))
}

func (r *conversationRequest) getItem(_ *store, c *conversation) history.Response {
	at := indexOf(c.items, r.itemID)
	if at < 0 {
		return notFound("item", r.itemID)
	}
	return jsonResponse(http.StatusOK, c.items[at].Raw)
}

func (r *conversationRequest) removeItem(_ *store, c *conversation) history.Response {
	at := indexOf(c.items, r.itemID)
	if at < 0 {
		return notFound("item", r.itemID)
	}
	c.items = slices.Delete(c.items, at, at+1)
	return success(c)
}

func indexOf(items []item, id string) int {
	return slices.IndexFunc(items, func(i item) bool { return i.id() == id })
}

type itemPage struct {
	Object  string            `json:"object"`
	Data    []json.RawMessage `json:"data"`
	FirstID *string           `json:"first_id"`
	LastID  *string           `json:"last_id"`
	HasMore bool              `json:"has_more"`
}

func pageOf(items []item, limit int) itemPage {
	page := itemPage{Object: "list", Data: []json.RawMessage{}, HasMore: len(items) > limit}
	for _, i := range items[:min(limit, len(items))] {
		page.Data, page.LastID = append(page.Data, json.RawMessage(i.Raw)), new(i.id())
		page.FirstID = cmp.Or(page.FirstID, page.LastID)
	}
	return page
}

func success[T any](body T) history.Response { return jsonResponse(http.StatusOK, encoded(body)) }

func refused(status int, why string) history.Response {
	return jsonResponse(status, responses{}.failure(status, why))
}

func notFound(kind, id string) history.Response {
	return refused(http.StatusNotFound, fmt.Sprintf("the model has no %s %q", kind, id))
}
