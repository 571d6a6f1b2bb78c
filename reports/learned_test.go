package reports

import (
	"html"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
)

// learned is longer than an excerpt, and tries to end the blocks that hold it.
var learned = "# From 4 clean runs.\nexpect:\n  payment: 1 # ```</details></code><img src=x>\n" + strings.Repeat("# a comment\n", 200) + "ignore: {}"

func TestSummaryFoldsTheWholeModel(t *testing.T) {
	g, r := NewWithT(t), mixed()
	g.Expect(contents(t, written(t, r), "summary.md")).NotTo(ContainSubstring("<details>"))
	r.Model = learned
	g.Expect(rendered(t, contents(t, written(t, r), "summary.md"))).To(ContainSubstring(
		"<details>\n<summary>What the clean runs showed</summary>\n<pre><code class=\"language-yaml\">" + html.EscapeString(learned) + "\n</code></pre>\n</details>"))
}

func TestPageOffersTheWholeModelToCopy(t *testing.T) {
	r := mixed()
	r.Model = learned
	b := open(t, written(t, r))
	b.visit("")
	b.texts("#model h2").Should(ConsistOf(HavePrefix("What the clean runs showed")))
	b.click("#model button")
	evaluated[string](b, "getSelection().toString()").Should(Equal(learned))
}

func TestMergeKeepsTheModelOfTheFirstShardThatHasOne(t *testing.T) {
	s := threeShards()
	s[1].Model, s[2].Model = learned, "# another"
	NewWithT(t).Expect(merged(t, s[2], s[0], s[1])).To(HaveField("Model", learned))
}
