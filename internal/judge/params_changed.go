package judge

import (
	"maps"

	"github.com/retrydrill/retrydrill/internal/attribute"
	"github.com/retrydrill/retrydrill/internal/content"
	"github.com/retrydrill/retrydrill/internal/history"
)

// The forms of params-changed.
const (
	RetryDiffers Form = iota
	NoteDiffers
)

// paramsChanged finds a retry whose parameters differ from those of the attempt that it repeats, or an effect whose notes
// differ from the clean run's. After a definite refusal, a new attempt under a new key repeats nothing.
func paramsChanged(a *attribute.Account) []Finding {
	for earlier, retry := range a.Retries {
		sameKey := retry.Key != "" && retry.Key == earlier.Key
		mustMatch := sameKey || (earlier.Doubtful() && !a.MayRepeat() && !a.MayRepeatFreely(retry))
		if !mustMatch || regrouped(earlier, retry) || maps.Equal(earlier.Params, retry.Params) {
			continue
		}
		changed := keep(content.FieldNames(earlier.Params, retry.Params), func(name string) bool {
			return earlier.Params[name] != retry.Params[name] && content.Covering(a.H.Setting.Ignore[retry.Kind], name) == 0
		})
		if len(changed) > 0 {
			return one(Finding{Kind: retry.Kind, Attempts: []*history.Request{earlier, retry}, Names: changed})
		}
	}
	for _, e := range a.Effects {
		for _, d := range a.Differences(e) {
			if d.Bearing == attribute.Noted {
				return one(Finding{Form: NoteDiffers, Kind: e.Kind, Effect: e, Difference: d})
			}
		}
	}
	return nil
}
