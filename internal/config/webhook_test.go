package config

import "testing"

func TestWebhookHeaders(t *testing.T) {
	const before = least + "  start: ./shop\n  webhook: "
	c := mustLoad(t, before+`{path: /hook, headers: {X-Pin: 007, X-Version: 1.10, X-On: yes, X-Token: "${DRILL_API_KEY}"}}`)
	same(t, "the webhook", c.Target.Webhook, Webhook{Path: "/hook", Headers: map[string]string{
		"X-Pin": "007", "X-Version": "1.10", "X-On": "yes", "X-Token": "${DRILL_API_KEY}",
	}})
	for written, want := range map[string]string{
		`{headers: {A: b}}`:                       "webhook needs a path",
		`{path: hook}`:                            "webhook must be a path",
		`[/hook]`:                                 "a map with path and headers",
		`{path: /a, header: {}}`:                  `did you mean "headers"`,
		`{path: /a, headers: {"A B": c}}`:         "is not the name of a header",
		`{path: /a, headers: {A: "b\nc"}}`:        "one line of text",
		`{path: /a, headers: {A: "${NOPE}"}}`:     "nothing sets ${NOPE}",
		`{path: /a, headers: {A: "${DRILL_OP}"}}`: "would be empty here",
	} {
		_, err := load(t, before+written)
		refused(t, err, want)
	}
}
