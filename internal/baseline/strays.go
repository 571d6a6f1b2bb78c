package baseline

import (
	"fmt"
	"slices"
	"strings"

	"github.com/retrydrill/retrydrill/internal/history"
	"github.com/retrydrill/retrydrill/internal/peer/model"
)

// Strays names each route that a fake lacks and each host that was blocked, once, with what to do about it.
func Strays(h *history.History) []string {
	var notes []string
	for _, r := range h.Requests {
		if r.Class == history.Unrouted && r.Destination == history.Model && h.Setting.Contract(history.Model).Name == "" {
			notes = append(notes, fmt.Sprintf("The scripted model has no route for %s. It serves %s.", r.Route, model.Routes))
		} else if r.Class == history.Unrouted {
			path, _, _ := strings.Cut(r.URL, "?")
			route := r.Method + " " + path
			if !strings.Contains(r.Route, path) {
				route = r.Route
			}
			verb, otherwise := "create", ". If it makes nothing, as a token request, write call in place of create"
			if r.Method == "GET" {
				verb, otherwise = "get", ""
			}
			notes = append(notes, fmt.Sprintf("%s has no route for %s. To add it: destination: {like: %s, routes: [{%s: %q, effect: ...}]}%s",
				r.Destination, route, r.Destination, verb, r.Method+" "+path, otherwise))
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
