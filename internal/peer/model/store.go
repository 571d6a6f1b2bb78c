package model

import (
	"errors"
	"fmt"
	"slices"

	"github.com/tidwall/gjson"
)

// store is what the provider keeps between requests. It needs the peer's lock.
type store struct {
	newID func(prefix string) string
	// threads has what a request can go on from, by the id of the last answer.
	threads       map[string]thread
	items         map[string]item
	conversations map[string]*conversation
}

// thread is the messages up to an answer, and the tools that were offered for it.
type thread struct {
	messages []message
	tools    []string
}

func newStore(newID func(prefix string) string) *store {
	return &store{newID: newID, threads: map[string]thread{}, items: map[string]item{}, conversations: map[string]*conversation{}}
}

// recall completes a question's messages with the thread, the conversation and the items that it names.
func (s *store) recall(q *question) (err error) {
	earlier, hasThread := s.threads[q.previous]
	c, hasConversation := s.conversations[q.conversation]
	switch {
	case q.previous != "" && q.conversation != "":
		return errors.New("the request has both previous_response_id and conversation, which OpenAI refuses; send only one of them")
	case q.previous != "" && !hasThread:
		return fmt.Errorf("the model gave no response %q, which the request goes on from", q.previous)
	case q.conversation != "" && !hasConversation:
		return fmt.Errorf("the model has no conversation %q; create it first with POST /v1/conversations", q.conversation)
	}
	if q.input, err = s.resolve(q.input); err != nil {
		return err
	}
	items := q.input
	if hasConversation {
		items = slices.Concat(c.items, items)
	}
	q.messages = slices.Concat(earlier.messages, q.messages)
	for _, i := range items {
		if m, ok := i.message(); ok {
			q.messages = append(q.messages, m)
		}
	}
	if q.keepsTools && q.tools == nil {
		q.tools = earlier.tools
	}
	return nil
}

// resolve replaces each reference with its item.
func (s *store) resolve(items []item) ([]item, error) {
	resolved := slices.Clone(items)
	for n, i := range items {
		if !i.isReference() {
			continue
		}
		var stored bool
		if resolved[n], stored = s.items[i.id()]; !stored {
			return nil, fmt.Errorf("the model has no item %q, which the request refers to; the items of a response with store: false are not kept", i.id())
		}
	}
	return resolved, nil
}

// keep stores a turn, if its question asks for that.
func (s *store) keep(q *question, a answer) {
	output := itemsOf(gjson.Parse(encoded(responseOf(a).Output)))
	if c, ok := s.conversations[q.conversation]; ok {
		s.add(c, slices.Concat(q.input, output))
	}
	if !q.stores {
		return
	}
	s.threads[a.id] = thread{append(slices.Clone(q.messages), message{from: assistant, text: a.text, calls: a.calls}), q.tools}
	for _, i := range output {
		s.items[i.id()] = i
	}
}

// add appends items to a conversation, and returns them as it lists them.
func (s *store) add(c *conversation, items []item) (added []item) {
	for _, i := range items {
		i = i.listed(s.newID)
		s.items[i.id()], added = i, append(added, i)
	}
	c.items = append(c.items, added...)
	return added
}
