package explain

import (
	"fmt"
	"slices"

	"github.com/retrydrill/retrydrill/internal/content"
	"github.com/retrydrill/retrydrill/internal/history"
)

// Notes says what the clean runs showed beyond the Model. Clean is the first of them, and manyAlike has the groups of writes that share their faults.
func Notes(clean *history.History, manyAlike [][]int) (notes []string) {
	m := clean.Setting.Learned
	var atOnce, free []string
	for _, w := range m.Writes {
		if len(w.Beside) > 0 {
			atOnce = append(atOnce, w.Route)
		}
		if expected, isExpected := m.Expect.Of(w.Kind); w.Free && (!isExpected || (expected.Max < 0 && !expected.Stated)) {
			free = append(free, w.Kind)
		}
	}
	if len(atOnce) > 0 {
		notes = append(notes, fmt.Sprintf("The writes to %s go out at once, so their order is not judged.", Listed(content.Set(atOnce))))
	}
	for _, writes := range manyAlike {
		notes = append(notes, fmt.Sprintf("%d writes to %s are alike, so only the first, second and last get faults: writes %d, %d and %d. "+
			"Another gets one when it is named, as in --scenario lost-response/reset-write-%d.",
			len(writes), m.Writes[writes[0]-1].Route, writes[0], writes[1], writes[len(writes)-1], writes[2]))
	}
	if i := slices.IndexFunc(m.Writes, func(w history.CleanWrite) bool { return w.Recipients > 1 }); i >= 0 {
		copies := slices.DeleteFunc(clean.Committed(), func(e *history.Effect) bool { return e.Kind != m.Writes[i].Kind })
		notes = append(notes, fmt.Sprintf("Each recipient's copy counts as one %s, and the clean run made %d.", m.Writes[i].Kind, len(copies)))
	}
	if len(free) > 0 {
		notes = append(notes, fmt.Sprintf("Effects that cost nothing may repeat: %s. To count them, list them under expect.", Listed(content.Set(free))))
	}
	if clean.Paid(1) {
		notes = append(notes, "The harness plays the payer: once for each operation, it pays the last session or intent that the target's replies showed.")
	} else if slices.ContainsFunc(clean.Effects, func(e history.Effect) bool { return e.Free && e.Unconfirmed }) &&
		!slices.ContainsFunc(clean.Effects, func(e history.Effect) bool { return e.Confirms }) {
		notes = append(notes, "The payer paid nothing: no reply or status showed the id, URL or client secret of an open session or intent.")
	}
	for _, own := range m.Own {
		if own.AfterWebhook > 0 {
			notes = append(notes, fmt.Sprintf("In the clean run, %s came only after a webhook. That is due after settling, not at a claim.", count(own.AfterWebhook, own.Kind)))
		}
		if own.ListsOthers || own.ListsOtherTenants {
			notes = append(notes, tellMixed(own)+" Until then, trials with such operations are inconclusive.")
		}
	}
	return notes
}
