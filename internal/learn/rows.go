package learn

import (
	"slices"

	"github.com/retrydrill/retrydrill/internal/history"
)

// ownKinds returns what the clean runs showed of each kind that the target makes in its own store.
func (runs cleanRuns) ownKinds() []history.OwnKind {
	kinds := slices.Clone(runs.first[0].h.Setting.Own)
	for i := range kinds {
		own := &kinds[i]
		for _, run := range runs.all() {
			own.AfterWebhook = max(own.AfterWebhook, run.rowsAfterWebhook(own.Kind))
			own.ListsOthers = own.ListsOthers || run.listsFor(history.OtherID, own.Kind)
			own.ListsOtherTenants = own.ListsOtherTenants || run.listsFor(history.OtherTenant, own.Kind)
		}
	}
	return kinds
}

func (m *Model) isOwn(kind string) bool {
	return slices.ContainsFunc(m.Own, func(own history.OwnKind) bool { return own.Kind == kind })
}

// rowsAfterWebhook counts the rows that no reading showed before the first webhook was sent.
func (run *cleanRun) rowsAfterWebhook(kind string) int {
	if len(run.h.Webhooks) == 0 {
		return 0
	}
	before := 0
	for _, r := range run.h.ReadingsOf(1, kind) {
		if r.Ended.Before(run.h.Webhooks[0].Sent) {
			before = r.Count
		}
	}
	return max(0, run.count(kind)-before)
}

func (run *cleanRun) listsFor(stranger history.Stranger, kind string) bool {
	return slices.ContainsFunc(run.h.Readings, func(r history.Reading) bool { return r.Stranger == stranger && r.Kind == kind && r.Count > 0 })
}
