package diagnose

import (
	"fmt"
	"slices"
	"strings"

	"github.com/retrydrill/retrydrill/internal/history"
	"github.com/retrydrill/retrydrill/internal/peer"
	"github.com/retrydrill/retrydrill/internal/protocols"
)

// Strays names each route that a fake lacks and each host that was blocked, once, with what to do about it.
func Strays(h *history.History) []string {
	var notes []string
	for _, r := range h.Requests {
		if r.Class == history.Unrouted {
			notes = append(notes, unroutedNote(h, r))
		}
	}
	for _, m := range h.Marks {
		if m.Kind == history.Blocked {
			notes = append(notes, fmt.Sprintf("The target tried to reach %s, which was blocked. If that is the destination, list it under the contract's hosts.", m.Text))
		}
	}
	slices.Sort(notes)
	notes = slices.Compact(notes)
	return notes[:min(len(notes), 10)]
}

func unroutedNote(h *history.History, r history.Request) string {
	for _, p := range peer.As[peer.Diagnoser](protocols.All) {
		if note := p.Unrouted(h, r); note != "" {
			return note
		}
	}
	path, _, _ := strings.Cut(r.URL, "?")
	endpoint := r.Method + " " + path
	verb, otherwise := "create", ". If it makes nothing, as a token request, write call in place of create"
	if r.Method == "GET" {
		verb, otherwise = "get", ""
	}
	missing, when := endpoint, ""
	// Where a request names its action, a route without a condition would take every other action too.
	if target := r.Header["X-Amz-Target"]; !strings.Contains(r.Route, " ") && target != "" {
		missing, when = r.Route, fmt.Sprintf(" when: {header.X-Amz-Target: %q},", target+"$")
	} else if !strings.Contains(r.Route, " ") {
		missing, when = r.Route, fmt.Sprintf(" when: {Action: %q},", "^"+r.Route+"$")
	} else if !strings.Contains(r.Route, path) {
		missing = r.Route
	}
	route := fmt.Sprintf("{%s: %q,%s effect: ...}", verb, endpoint, when)
	if h.Setting.Contract(r.Destination).Own {
		return fmt.Sprintf("%s has no route for %s. Add it to the routes of your contract: %s%s", r.Destination, missing, route, otherwise)
	}
	return fmt.Sprintf("%s has no route for %s. To add it: destination: {like: %[1]s, routes: [%[3]s]}%s", r.Destination, missing, route, otherwise)
}
