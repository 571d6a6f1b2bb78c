package plan

import (
	"cmp"

	"github.com/retrydrill/retrydrill/internal/yamlfile"
)

// Spelled returns the step with its words in their one spelling. They may be given in any letter case.
// The error names a word that does not exist.
func (s Step) Spelled() (Step, error) {
	err := s.spell(func(_ string, err error) error { return s.Errorf("%w", err) })
	return s, err
}

// placer adds to an error where the word of a key stands.
type placer func(key string, err error) error

func (s *Step) spell(place placer) error {
	for _, worker := range []*string{&s.Start, &s.Deliver, &s.Retry, &s.Kill, &s.Terminate, &s.Pause, &s.Resume} {
		if word, err := yamlfile.Choose(*worker, "worker", Sender, Other); err == nil {
			*worker = word
		}
	}
	if s.Toxic != nil {
		toxic, err := s.Toxic.spelled()
		if err != nil {
			return place("toxic", err)
		}
		s.Toxic = &toxic
	}
	return cmp.Or(
		spell(&s.Fault, place, "fault", Faults()...),
		spell(&s.Lose, place, "lose", Reply, Connection),
		spell(&s.Hold, place, "hold", BeforeKey, AfterKey, AfterCommit, BeforeStatement, AfterStatement, BeforeAnswer),
		spell(&s.Add, place, "add", Unrelated, SameParams, SameID, SameBoth),
		spell(&s.Webhooks, place, "webhooks", Withhold, Due, Reversed, Again, Twice, Rewrapped),
		spell(&s.Do, place, "do", Status, Review, Recover, Lag, Crowd, Outwait, NewConnections, CutStore, ReadOnlyStore, RestoreStore, CloseService, DropService),
	)
}

func spell[S ~string](word *S, place placer, key string, choices ...S) error {
	if *word == "" {
		return nil
	}
	spelled, err := yamlfile.Choose(string(*word), key, choices...)
	if err != nil {
		return place(key, err)
	}
	*word = spelled
	return nil
}
