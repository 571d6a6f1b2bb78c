package diagnose

import (
	"fmt"
	"net"
	"slices"
	"strings"

	"github.com/retrydrill/retrydrill/internal/config"
	"github.com/retrydrill/retrydrill/internal/fake"
	"github.com/retrydrill/retrydrill/internal/history"
	"github.com/retrydrill/retrydrill/internal/peer"
	"github.com/retrydrill/retrydrill/internal/protocols"
	"github.com/retrydrill/retrydrill/internal/sandbox"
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
		switch m.Kind {
		case history.Blocked:
			notes = append(notes, "The target tried to reach "+m.Text+", which was blocked. "+howToFake(m.Text))
		case history.Reached:
			notes = append(notes, "The target connected to the real server at "+m.Text+", which gets no faults and keeps its state. "+howToReplace(m.Text))
		}
	}
	slices.Sort(notes)
	notes = slices.Compact(notes)
	return notes[:min(len(notes), 10)]
}

// howToReplace names the protocol whose usual port an address has, if any does.
func howToReplace(address string) string {
	for _, p := range config.Declared() {
		switch _, usual := p.Ports[sandbox.PortOf(address)]; {
		case usual && p.Store:
			return fmt.Sprintf("To give each trial a %s of its own there, add %s: true under target.", p.Title, p.Key)
		case usual:
			return fmt.Sprintf("To fake it, add %s to the list under destination.", p.Key)
		}
	}
	return ""
}

func howToFake(address string) string {
	host, _, err := net.SplitHostPort(address)
	if err != nil {
		host = address
	}
	switch builtin := fake.StandingInFor(host); {
	case strings.Contains(address, " "):
		return "Without network namespaces, a client must take its URL from DRILL_URL, or follow the proxy variables."
	case howToReplace(address) != "":
		return howToReplace(address)
	case builtin != "":
		return fmt.Sprintf("To fake it, add %s to the list under destination.", builtin)
	}
	return fmt.Sprintf("To fake it, add {hosts: [%q], routes: [{create: POST /path, effect: thing}]} to the list under destination. "+
		"To let it through, add reach: [%[1]q] under target.", host)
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
