package fake_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"github.com/retrydrill/retrydrill/internal/fake"
	"github.com/retrydrill/retrydrill/internal/fake/faketest"
	"github.com/retrydrill/retrydrill/internal/history"
)

func TestEveryBuiltinKindHasItsFacts(t *testing.T) {
	checkFacts(t, fake.SMTP, fake.MailFacts())
	for _, name := range slices.DeleteFunc(fake.Names(), func(name string) bool { return name == "ietf" }) {
		c := faketest.New(t, name).Contract
		if _, err := fake.Join([]*fake.Contract{c}); err != nil {
			t.Errorf("%s: %v", name, err)
		}
		for _, facts := range c.Facts().Kinds {
			checkFacts(t, name, facts)
		}
		var file struct{ Kinds map[string]yaml.Node }
		if err := yaml.Unmarshal([]byte(c.ProviderFile()), &file); err != nil {
			t.Fatal(err)
		}
		for kind := range file.Kinds {
			faketest.Equal(t, name+" makes "+kind, slices.Contains(c.Kinds(), kind), true)
		}
	}
}

func checkFacts(t *testing.T, destination string, k history.KindFacts) {
	t.Helper()
	if k.Role == "" || len(k.Matters) == 0 {
		t.Errorf("%s: %s needs a role and fields that matter", destination, k.Kind)
	}
	listed := slices.Concat(k.Matters, k.Notes)
	texts := strings.Fields("text text.body body html subject blocks Body MessageBody ticket.subject ticket.comment.body")
	for _, field := range listed {
		covers := func(other string) bool { return strings.HasPrefix(other, field+".") }
		if slices.ContainsFunc(listed, covers) {
			t.Errorf("%s: %s lists %s and a field beneath it", destination, k.Kind, field)
		}
		if k.Role == history.Notice && (slices.Contains(texts, field) || slices.ContainsFunc(texts, covers)) {
			t.Errorf("%s: %s lists its text, %s", destination, k.Kind, field)
		}
	}
}

func TestAContractInheritsFactsAndLeavesTheBuiltinAlone(t *testing.T) {
	mine := faketest.New(t, "{like: stripe-v1, routes: [{create: POST /v1/credits, effect: Refund, matters: wallet, undoes: payment}]}").Contract
	builtin := faketest.New(t, "stripe-v1").Contract
	faketest.Equal(t, "the kinds", fmt.Sprint(mine.Kinds()), fmt.Sprint(builtin.Kinds()))
	want := builtin.Facts().FactsOf("refund")
	faketest.Equal(t, "what it undoes", want.Undoes[0], history.Undo{Kind: "payment", UndoAmounts: history.UndoAmounts{Amount: "amount", Of: "amount"}})
	want.Matters = append(want.Matters, "wallet")
	faketest.Equal(t, "the facts", fmt.Sprint(mine.Facts().FactsOf("refund")), fmt.Sprint(want))
}

func TestAnotherDestinationsSpellingNamesTheEffectButNotItsEvent(t *testing.T) {
	g := faketest.New(t, "routes: [{create: POST /letters, effect: Mail}]")
	joined, err := fake.Join([]*fake.Contract{g.Contract}, fake.MailKind)
	faketest.Equal(t, "the error", err, nil)
	g.Destination = fake.New(joined[0], g.Options)
	x := g.Do("POST /letters", "")
	faketest.Equal(t, "the names", x.Call().Kind+" "+x.Effect.Kind+" "+x.EventTypes(), "mail mail Mail.created")
}
