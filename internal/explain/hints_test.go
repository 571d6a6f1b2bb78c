package explain_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/retrydrill/retrydrill/internal/explain"
	"github.com/retrydrill/retrydrill/internal/story"
)

func TestFindingNamesTheKeyThatWouldSettleIt(t *testing.T) {
	keys := []string{"a call in the contract", "with each", "on_change: revise", "{min: 1}", "claim.http", "claim.exit"}
	for text, want := range map[string][]string{
		"given keyless role:payment=money; a gets; a sends lost; a sends":                           nil,
		"given keyless; a gets; a sends lost; a sends":                                              nil,
		"given keyless role:payment=notice; a gets; a sends lost; a sends":                          {"{min: 1}"},
		"given keyless once role:payment=notice; a gets; a sends lost; a sends":                     nil,
		"a gets; a sends dropped; a says confirmed inferred http=200; settled":                      {"claim.http"},
		"a gets; a sends dropped; a says confirmed inferred; settled":                               {"claim.exit"},
		"a gets; a sends dropped; a says confirmed; settled":                                        nil,
		"a gets; a sends; a says confirmed; b gets changed; b says confirmed":                       {"on_change: revise"},
		"clean a sends kind=token bare; clean a sends; a gets; 2x a sends kind=token bare; a sends": {"a call in the contract"},
		`clean a sends batch=1; add unrelated; a gets; a says pending; a gets op=2; a says pending
			a sends batch=1,2; settled`: {"with each"},
	} {
		findings := explain.Conclude(story.Tell(text)).Findings
		if len(findings) == 0 {
			t.Fatalf("%s: no finding", text)
		}
		named := slices.DeleteFunc(slices.Clone(keys), func(key string) bool { return !strings.Contains(findings[0].Mend, key) })
		if !slices.Equal(named, want) {
			t.Errorf("%s: the mend names %q, want %q: %s", text, named, want, findings[0].Mend)
		}
	}
}
