//go:build sdk

// Agent places an order and books its shipment, through the SDK and the API that $CLIENT names.
package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"net/http"
	"os"
	"strings"
	"sync"
	"time"
)

var toolNames = []string{"order", "shipment", "label"}

type arguments struct {
	Order string `json:"order"`
	Cents int    `json:"cents"`
}

func prompt() string {
	return fmt.Sprintf("Place the order %s for %s cents.", os.Getenv("DRILL_OP"), os.Getenv("DRILL_AMOUNT"))
}

// loop talks to the model until it says a text, and returns that.
type loop func(ctx context.Context, stream bool, t *tools) (string, error)

func main() {
	loops := map[string]loop{
		"chat": chatLoop, "messages": messagesLoop, "runner": runnerLoop,
		"responses": responsesLoop(byPreviousResponse), "references": responsesLoop(byReferences), "conversation": responsesLoop(byConversation),
	}
	client, stream := strings.CutSuffix(os.Getenv("CLIENT"), "-stream")
	t := &tools{keyed: os.Getenv("PLAIN") == "", done: map[string]bool{}}
	said, err := loops[client](context.Background(), stream, t)
	if err != nil {
		log.Fatal(err)
	}
	if said != "Placed, for 5 €." || (t.keyed && len(t.done) != len(toolNames)) {
		log.Fatalf("the model said %q after the tools %v", said, t.done)
	}
}

// tools make each write under a key of the operation's. Unless keyed, they send none, and the model's word is trusted.
type tools struct {
	keyed bool
	mu    sync.Mutex
	done  map[string]bool
}

// result runs a call, and returns what the model is told.
func (t *tools) result(ctx context.Context, name string, text []byte) string {
	var given arguments
	err := json.Unmarshal(text, &given)
	if err == nil {
		err = t.run(ctx, name, given)
	}
	if err != nil {
		return err.Error()
	}
	return "done"
}

func (t *tools) run(ctx context.Context, name string, given arguments) error {
	if t.keyed && given.Order == "" {
		return errors.New("the order is missing")
	}
	ctx, cancel := context.WithTimeout(ctx, 5*time.Second)
	defer cancel()
	body, err := json.Marshal(given)
	if err != nil {
		return err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, os.Getenv("DRILL_URL")+"/"+name+"s", bytes.NewReader(body))
	if err != nil {
		return err
	}
	request.Header.Set("Content-Type", "application/json")
	if t.keyed {
		request.Header.Set("Idempotency-Key", os.Getenv("DRILL_OP")+":"+name)
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusCreated {
		return errors.New(response.Status)
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	t.done[name] = true
	return nil
}
