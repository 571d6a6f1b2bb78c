package judge

import (
	"slices"

	"github.com/retrydrill/retrydrill/internal/attribute"
	"github.com/retrydrill/retrydrill/internal/content"
	"github.com/retrydrill/retrydrill/internal/history"
)

// webhookFailed finds a type of event that the config says matters, and that the target never handles.
func webhookFailed(a *attribute.Account) []Finding {
	if events := keep(failingEvents(a), func(event string) bool { return listsEvent(a.H.Setting.Matters, event) }); len(events) > 0 {
		return one(Finding{Kind: history.Webhooks, Names: events})
	}
	return nil
}

// failingEvents lists the types of event that got a 5xx or no answer each time, in the trial and in the clean runs.
// They belong to the whole trial, so only its first operation has them.
func failingEvents(a *attribute.Account) (events []string) {
	if !a.Settled() || (len(a.Others) > 0 && a.Others[0].N < a.N) {
		return nil
	}
	for _, w := range a.H.Webhooks {
		answered := func(other history.Webhook) bool {
			return other.Type == w.Type && other.Status > 0 && other.Status < 500
		}
		crashed := w.Status >= 500 || !a.H.Interrupted()
		if crashed && !slices.Contains(a.H.Setting.Handled, w.Type) && !slices.ContainsFunc(a.H.Webhooks, answered) {
			events = append(events, w.Type)
		}
	}
	return content.Set(events)
}

// listsEvent reports whether a type of event is listed, or the start of its dotted name is.
func listsEvent(lists history.FieldLists, event string) bool {
	return content.Covering(lists[history.Webhooks], event) > 0
}
