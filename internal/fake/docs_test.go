package fake

import (
	"cmp"
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"go.yaml.in/yaml/v3"

	"github.com/retrydrill/retrydrill/internal/contract"
	"github.com/retrydrill/retrydrill/internal/history"
	"github.com/retrydrill/retrydrill/internal/yamlfile"
)

var update = flag.Bool("update", false, "rewrite README.md")

const destinationsPage = "README.md"

const pageIntroduction = `# The built-in fakes

<!-- Generated from the providers' YAML files by: go test ./internal/fake -run DestinationsPage -update -->

This page lists the routes of each [destination](../../docs/reference/destinations.md), the source of each of its behaviours,
and its known gaps.

A behaviour is **documented** if the provider's documentation, API model or SDK states it, and **assumed** where the fake
had to choose. None was checked against a live API. Any credential that is not empty will do, as Bearer or Basic.

Each destination lists its kinds of effect, with the role of each, what it undoes, the fields that matter and the fields that
are only notes. [What an effect means](../../docs/reference/contracts.md#what-an-effect-means) explains these.
`

// provenance is the part of a built-in contract's file that says where its behaviour comes from.
type provenance struct {
	Contract yaml.Node `yaml:"contract"`
	// Documented maps a source to the ids of the behaviours that it states.
	Documented map[string][]string `yaml:"documented"`
	Native     yaml.Node           `yaml:"native"`
	Kinds      yaml.Node           `yaml:"kinds"`
	Assumed    []string            `yaml:"assumed"`
}

type behaviour struct {
	id, title           string
	aboutKeys, compared bool
	of                  func(*Contract) string
}

func either(condition bool, yes, no string) string {
	if condition {
		return yes
	}
	return no
}

func durationOr(d time.Duration, zero string) string {
	return either(d == 0, zero, yamlfile.Duration(d).String())
}

func answerText(a contract.Answer) string {
	return either(a.Replays, "answered as a replay", fmt.Sprint(a.Status))
}

var behaviours = []behaviour{
	{"key", "Key", false, true, func(c *Contract) string {
		return cmp.Or(strings.TrimPrefix(c.terms.Key.Place(), "the "), "none") + either(c.terms.Key.Methods != nil, " on "+strings.Join(c.terms.Key.Methods, " and "), "")
	}},
	{"missing", "Without a key", true, false, func(c *Contract) string {
		return either(c.terms.Key.Required, "400", either(c.terms.Key.FromContent, "the key is the body's SHA-256", "every request runs"))
	}},
	{"length", "Longest key", true, false, func(c *Contract) string {
		return either(c.terms.Key.MaxLength == 0, "no limit", fmt.Sprint(c.terms.Key.MaxLength))
	}},
	{"scope", "Scope", true, false, func(c *Contract) string {
		return either(c.terms.Key.PerEndpoint, "endpoint", "account") + either(c.terms.Key.Per != nil, ", by `"+strings.Join(c.terms.Key.Per, "` and `")+"`", "")
	}},
	{"retention", "Retention", true, true, func(c *Contract) string { return durationOr(c.terms.Retention, "forever") }},
	{"stores", "Stored", true, true, func(c *Contract) string {
		return "successes" + either(c.terms.StoresDeclines, ", declines", "") + either(c.terms.StoresErrors, ", errors", "")
	}},
	{"replay", "A replay shows", true, false, func(c *Contract) string {
		return either(c.terms.Replay.Current, "the result as it is now", "the first answer")
	}},
	{"marker", "Replay marker", true, false, func(c *Contract) string {
		return either(c.terms.Replay.Header == "", "none", "`"+c.terms.Replay.Header+": "+cmp.Or(c.terms.Replay.Value, "true")+"`")
	}},
	{"mismatch", "Other parameters", true, true, func(c *Contract) string { return answerText(c.terms.Mismatch) }},
	{"in_flight", "Key in flight", true, true, func(c *Contract) string { return answerText(c.terms.InFlight) }},
	{"decline", "A decline", false, false, func(c *Contract) string { return answerText(c.terms.Decline) }},
	{"server_error", "An error after the commit", false, false, func(c *Contract) string { return answerText(c.terms.ServerError) }},
	{"throttle", "Throttling", false, false, func(c *Contract) string {
		return answerText(c.terms.Throttle) + either(c.terms.Throttle.Headers["Retry-After"] == "", ", without", ", with") + " `Retry-After`"
	}},
	{"lag", "Look-up lag", false, true, func(c *Contract) string { return durationOr(c.Lag(), "none") }},
	{"webhooks", "Webhook signature", false, false, func(c *Contract) string {
		return map[contract.Signature]string{
			contract.NoWebhooks: "no webhooks", contract.StandardWebhooks: "Standard Webhooks",
			contract.StripeWebhooks: "`Stripe-Signature`", contract.MetaWebhooks: "`X-Hub-Signature-256`",
		}[c.terms.Webhooks]
	}},
}

func (b behaviour) appliesTo(c *Contract) bool { return !b.aboutKeys || c.terms.Key.Exists() }

func row(cells ...string) string { return "| " + strings.Join(cells, " | ") + " |\n" }

func table(titles ...string) string {
	return "\n" + row(titles...) + strings.Repeat("|---", len(titles)) + "|\n"
}

func comparison(contracts []*Contract) string {
	compared := slices.DeleteFunc(slices.Clone(behaviours), func(b behaviour) bool { return !b.compared })
	titles := []string{"Destination"}
	for _, b := range compared {
		titles = append(titles, b.title)
	}
	text := table(titles...)
	for _, c := range contracts {
		cells := []string{fmt.Sprintf("[%s](#%s)", c.terms.Name, c.terms.Name)}
		for _, b := range compared {
			cells = append(cells, either(b.appliesTo(c), b.of(c), "-"))
		}
		text += row(cells...)
	}
	return text
}

func sourcesOf(t *testing.T, c *Contract) (sources map[string]string, notes []string) {
	var p provenance
	node, err := yamlfile.Parse([]byte(c.dialect.YAML))
	if err == nil {
		err = yamlfile.Decode(node, &p)
	}
	if err != nil {
		t.Fatal(c.terms.Name, err)
	}
	sources = map[string]string{}
	for source, ids := range p.Documented {
		for _, id := range ids {
			if sources[id] != "" || !slices.ContainsFunc(behaviours, func(b behaviour) bool { return b.id == id }) {
				t.Fatalf("%s: the behaviour %q is unknown or has two sources", c.terms.Name, id)
			}
			sources[id] = source
		}
	}
	return sources, p.Assumed
}

func section(t *testing.T, c *Contract) string {
	sources, notes := sourcesOf(t, c)
	text := "\n## " + c.terms.Name + "\n\n" + c.terms.Summary + ".\n" + table("Behaviour", "In the fake", "Basis")
	for _, b := range behaviours {
		if b.appliesTo(c) {
			text += row(b.title, b.of(c), either(sources[b.id] == "", "assumed", "[documented]("+sources[b.id]+")"))
		}
	}
	text += table("Route", "Does")
	for _, r := range c.routes {
		does := either(r.Write != nil, "effect `"+r.Kind+"`", either(r.class == history.Plain, "no effect", "look-up"))
		// Routes that differ only in their conditions share a row.
		if line := row("`"+r.Name+"`", does+either(r.LargestPage > 0, ", in pages", "")+either(r.lag > 0, ", may lag", "")); !strings.Contains(text, line) {
			text += line
		}
	}
	return text + kindsSection(c.Facts().Kinds) + "\nAssumptions and limits:\n\n- " + strings.Join(notes, "\n- ") + "\n"
}

func quoted(names []string) string {
	return either(len(names) == 0, "-", "`"+strings.Join(names, "`, `")+"`")
}

func undoText(u history.Undo) string {
	if u.Whole {
		return "all of `" + u.Kind + "`"
	}
	return "`" + u.Kind + "`" + either(u.Amount == "", "", ", by `"+u.Amount+"`")
}

// kindsSection writes a long list of fields once, and refers to it from the later kinds that have the same.
func kindsSection(kinds []history.KindFacts) string {
	const longList = 6
	text, firstWith := table("Kind", "Role", "Undoes", "Matters", "Notes"), map[string]string{}
	for _, k := range kinds {
		list := func(names []string) string {
			if first := firstWith[quoted(names)]; first != "" && len(names) >= longList {
				return "the same as for `" + first + "`"
			}
			firstWith[quoted(names)] = k.Kind
			return quoted(names)
		}
		var undoes []string
		for _, u := range k.Undoes {
			undoes = append(undoes, undoText(u))
		}
		text += row("`"+k.Kind+"`", cmp.Or(string(k.Role), "not stated"), cmp.Or(strings.Join(undoes, "; "), "-"), list(k.Matters), list(k.Notes))
	}
	return text
}

func TestDestinationsPageIsCurrent(t *testing.T) {
	text := pageIntroduction + comparison(named())
	for _, c := range named() {
		text += section(t, c)
	}
	text += "\n## smtp\n\nThe mail server has no contract. [Its own notes](../peer/smtp/README.md) describe it.\n" + kindsSection([]history.KindFacts{MailFacts()})
	if *update {
		if err := os.WriteFile(destinationsPage, []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	saved, err := os.ReadFile(destinationsPage)
	if err != nil || string(saved) != text {
		t.Fatalf("internal/fake/README.md is stale (%v); run: go test ./internal/fake -run DestinationsPage -update", err)
	}
}
