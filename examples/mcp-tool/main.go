// Support is an MCP server, on stdio or at $LISTEN, whose tools open Zendesk tickets. MCP has no idempotency
// key, and an agent repeats a call that failed, so each tool has to find a key of its own.
package main

import (
	"context"
	"crypto/sha256"
	"fmt"
	"log"
	"net/http"
	"os"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

type escalation struct {
	Case    string `json:"case_id" jsonschema:"the id of the customer's case, as given in the conversation"`
	Summary string `json:"summary" jsonschema:"what the customer needs"`
}

type keyedTicket struct {
	Key     string `json:"idempotency_key" jsonschema:"a unique string"`
	Summary string `json:"summary" jsonschema:"what the customer needs"`
}

// escalateCase is safe: its key comes from a fact that is the same however often the model asks.
func (z zendesk) escalateCase(ctx context.Context, _ *mcp.CallToolRequest, in escalation) (*mcp.CallToolResult, outcome, error) {
	out, err := z.createTicket(ctx, fmt.Sprintf("escalate-%x", sha256.Sum256([]byte(in.Case))), in.Summary)
	return nil, out, err
}

// openTicket is broken: asked for a unique string, a model makes up a new one when it tries again.
func (z zendesk) openTicket(ctx context.Context, _ *mcp.CallToolRequest, in keyedTicket) (*mcp.CallToolResult, outcome, error) {
	out, err := z.createTicket(ctx, in.Key, in.Summary)
	return nil, out, err
}

func main() {
	z := zendesk{url: os.Getenv("ZENDESK_URL"), token: os.Getenv("ZENDESK_TOKEN")}
	server := mcp.NewServer(&mcp.Implementation{Name: "support", Version: "1.0.0"}, nil)
	mcp.AddTool(server, &mcp.Tool{
		Name:        "escalate_case",
		Description: "Open the one ticket of a case. After an error, call it again with the same arguments within the hour.",
	}, z.escalateCase)
	mcp.AddTool(server, &mcp.Tool{
		Name:        "open_ticket",
		Description: "Open a ticket.",
		Annotations: &mcp.ToolAnnotations{IdempotentHint: true},
	}, z.openTicket)
	if address := os.Getenv("LISTEN"); address != "" {
		http.Handle("/mcp", mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server }, nil))
		log.Fatal(http.ListenAndServe(address, nil))
	}
	if err := server.Run(context.Background(), &mcp.StdioTransport{}); err != nil {
		log.Fatal(err)
	}
}
