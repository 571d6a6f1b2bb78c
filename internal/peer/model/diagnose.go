package model

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/retrydrill/retrydrill/internal/history"
	"github.com/retrydrill/retrydrill/internal/peer"
	"github.com/retrydrill/retrydrill/internal/redact"
)

var _ peer.Diagnoser = Protocol{}

// Unused implements peer.Diagnoser.
func (Protocol) Unused(h *history.History) error {
	if slices.ContainsFunc(h.Requests, func(r history.Request) bool { return r.Class == history.ModelTurn }) {
		return nil
	}
	return fmt.Errorf("the target never asked the scripted model; deliver ended with %s\n"+
		"Unless its log shows another reason, give its client OPENAI_BASE_URL or ANTHROPIC_BASE_URL", h.LastReply(1).How)
}

// Unrouted implements peer.Diagnoser.
func (Protocol) Unrouted(h *history.History, r history.Request) string {
	if r.Destination != history.Model || h.Setting.Contract(history.Model).Name != "" {
		return ""
	}
	return fmt.Sprintf("The scripted model has no route for %s. It serves %s.", r.Route, Routes)
}

// Hints tells what the model answered, if it was asked.
func (Protocol) Hints(h *history.History) []string {
	var taken []string
	for _, r := range h.Requests {
		if r.Turn == nil {
			continue
		}
		var tools []string
		for _, call := range r.Response.Calls {
			tools = append(tools, call.Tool)
		}
		taken = append(taken, fmt.Sprintf("turn %d (%s)", r.Turn.N, cmp.Or(strings.Join(tools, ", "), "a text")))
	}
	if taken == nil {
		return nil
	}
	return []string{"The model answered with " + redact.Clip(strings.Join(taken, ", "), 400) + ". " +
		"It goes by what a conversation has of its earlier answers, so a new one starts at the first turn, unless when says otherwise."}
}
