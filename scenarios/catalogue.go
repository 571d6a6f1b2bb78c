package scenarios

import (
	"context"
	"strings"

	"github.com/retrydrill/retrydrill/harness"
	"github.com/retrydrill/retrydrill/internal/drill"
	"github.com/retrydrill/retrydrill/internal/trial"
)

var catalogue = []scenario{
	clean, lostResponse, concurrentWorkers, workerRestart, paramMismatch, keyExpiry, sameContent, redelivery, manualReview,
	lostRequest, lateRequest, staleLock, errorAfterCommit, lookupLag, declined, partialBatch, outage, unreachable, slowResponse, tenantScope,
	twoOperations, serviceFailure, storeFailure, storeRace, storeCrash, duplicateWebhook, webhookRace, modelFailure, modelRepeats,
}

// Catalogue returns the built-in scenarios. It is for the retrydrill command, and of no use elsewhere.
func Catalogue() []drill.Scenario {
	var all []drill.Scenario
	for _, s := range catalogue {
		all = append(all, drill.Scenario{ID: s.id, Story: s.story, Families: strings.Fields(families[s.id]), Variants: s.trials})
	}
	return all
}

func (s scenario) trials(run *trial.Run) (trials []drill.Variant) {
	unplayed := (*harness.Trial)(run.Begin(context.Background(), trial.Label{}))
	for _, v := range s.layOut(unplayed.Facts()) {
		trials = append(trials, drill.Variant{
			Name: v.name, Story: v.story, Write: v.write, Skip: v.skip, Play: v.play,
			Slow: v.slow, Rank: v.rank(s.id), OnlyIfNamed: v.onlyIfNamed, Repeats: v.repeats,
		})
	}
	return trials
}

func (s scenario) layOut(facts harness.Facts) []*variant {
	stage := &stage{Facts: facts, story: s.story}
	s.variants(stage)
	if len(stage.variants) == 0 {
		stage.hasDestination()
	}
	return stage.variants
}

func (v *variant) play(engine *trial.Trial) {
	t := (*harness.Trial)(engine)
	v.steps(t, t.Operation())
}
