package reports

import (
	"bytes"
	"html"
	"reflect"
	"regexp"
	"strings"
	"testing"
	"unicode/utf8"

	. "github.com/onsi/gomega"
	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	markup "github.com/yuin/goldmark/renderer/html"

	"github.com/retrydrill/retrydrill/internal/history"
	"github.com/retrydrill/retrydrill/internal/plan"
	"github.com/retrydrill/retrydrill/internal/result"
)

const (
	markupText  = `"'></script></pre><img src=x onerror=alert(1)><!--<script>]]>&amp; ![a](b) [c](d) *e* _f_ ~g~ a|b \ ` + "`h` http://i.test www.j.test k@l.test"
	hostileText = markupText + "\n```\n# title\n\x00\x1b[2J\u202e\xff"
)

// hostile returns the mixed report with hostileText added to every free text in it.
func hostile() *result.Report {
	r := mixed()
	r.Exploration = &result.Exploration{Covered: []string{""}, NotCovered: []string{""}}
	r.Run.Destinations = []string{""}
	r.Notes = []string{""}
	failing := &r.Trials[2]
	failing.Notes = []string{""}
	failing.Plan = &plan.Plan{Steps: []plan.Step{{Hold: plan.AfterCommit, Then: []plan.Step{{Kill: "a"}}}}}
	failing.History.Webhooks = []history.Webhook{{Effect: 1, Worker: "b", Sent: history.Moment{Seq: 99}}}
	failing.History.Requests[1].Header = map[string]string{hostileText: hostileText}
	failing.History.Requests[1].Params[hostileText] = hostileText
	poison(reflect.ValueOf(r))
	return r
}

func poison(v reflect.Value) {
	switch v.Kind() {
	case reflect.Pointer:
		poison(v.Elem())
	case reflect.Slice:
		for i := range v.Len() {
			poison(v.Index(i))
		}
	case reflect.Struct:
		for field, value := range v.Fields() {
			if field.IsExported() && (field.Name != "Waived" || !value.IsZero()) {
				poison(value)
			}
		}
	case reflect.String:
		if v.Type() == reflect.TypeFor[string]() {
			v.SetString(v.String() + hostileText)
		}
	}
}

func rendered(t *testing.T, markdown string) string {
	t.Helper()
	var page bytes.Buffer
	converter := goldmark.New(goldmark.WithExtensions(extension.GFM), goldmark.WithRendererOptions(markup.WithUnsafe()))
	NewWithT(t).Expect(converter.Convert([]byte(markdown), &page)).To(Succeed())
	return page.String()
}

func TestNoFileHasControlCharactersOrInvalidUTF8(t *testing.T) {
	dir := written(t, hostile())
	for _, name := range files {
		text := contents(t, dir, name)
		NewWithT(t).Expect(utf8.ValidString(text)).To(BeTrue(), name)
		NewWithT(t).Expect(strings.ContainsAny(text, "\x00\x1b")).To(BeFalse(), name)
	}
}

func TestTextStaysTextInJUnit(t *testing.T) {
	run := junitOf(t, hostile())
	NewWithT(t).Expect(run.Cases).To(HaveLen(13))
	NewWithT(t).Expect(run.Cases[1:4]).To(ContainElement(HaveField("Failure.Text", ContainSubstring("what was seen"+markupText+"\n```\n# title\n␀␛[2J\uFFFD\uFFFD"))))
}

func TestTextStaysTextInTheSummary(t *testing.T) {
	g := NewWithT(t)
	page := rendered(t, contents(t, written(t, hostile()), "summary.md"))
	for _, tag := range regexp.MustCompile(`<([^/][^ >]*)`).FindAllStringSubmatch(page, -1) {
		g.Expect(tag[1]).To(BeElementOf("h2", "h3", "p", "strong", "code", "pre", "ul", "li", "table", "thead", "tbody", "tr", "th", "td", "details", "summary"))
	}
	text := html.UnescapeString(regexp.MustCompile(`<[^>]*>`).ReplaceAllString(page, ""))
	g.Expect(text).To(ContainSubstring("Observed: what was seen" + markupText))
}

func FuzzProseRendersAsItsText(f *testing.F) {
	for _, seed := range []string{markupText, "pi_1 and _x_", "a:*b* ::<i>", "`@x` @@ a@b+c@d", "a_www.b.test", ":www.b.test x:@y", `\*`, "$x$ #1 :smile:"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, s string) {
		page := rendered(t, "x "+prose(s)+" x")
		text := strings.NewReplacer("<p>", "", "</p>\n", "", "<code>", "", "</code>", "").Replace(page)
		NewWithT(t).Expect(text).NotTo(ContainSubstring("<"))
		NewWithT(t).Expect(html.UnescapeString(text)).To(Equal("x " + strings.Join(strings.Fields(excerpt(s)), " ") + " x"))
	})
}
