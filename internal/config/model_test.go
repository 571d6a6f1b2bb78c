package config

import "testing"

func TestTurnsAreCallsOrTexts(t *testing.T) {
	c, err := Load(stored)
	if err != nil {
		t.Fatal(err)
	}
	turns := c.Model.Turns
	same(t, "arguments", string(turns[0].Calls[0].JSON(Variables{"DRILL_OP": `a"b`, "DRILL_AMOUNT": "7"})), `{"cents":7,"order":"a\"b"}`)
	same(t, "parallel calls", turns[1], Turn{Calls: []*Action{{Tool: "open_ticket", body: "{}"}, {Tool: "notify", body: "{}"}}})
	same(t, "text", turns[2], Turn{Say: "Done."})
	same(t, "hosts", c.Model.Hosts, []string{"llm.example.com"})
}

func TestModelAndMCPThatDoNotFitTheRest(t *testing.T) {
	for text, want := range map[string]string{
		least + "model: {turns: [{tool: a, arguments: {b: '${DRILL_OPP}'}}]}":                                 "nothing sets ${DRILL_OPP}",
		least + "model: {turns: [[{say: a}]]}":                                                                "a turn is {tool: NAME",
		least + "  env: {A: '${OPENAI_BASE_URL}'}":                                                            "nothing sets ${OPENAI_BASE_URL}",
		least + "  mcp: {http: /mcp}":                                                                         "mcp over http needs start",
		least + "  start: a\n  mcp: {http: /mcp, headers: {A: '${DRILL_OP}'}}":                                "${DRILL_OP} would be empty here",
		withDestination("{name: model, routes: [{create: POST /a, effect: a}]}") + "model: {turns: [say: a]}": `a destination is named "model"`,
	} {
		_, err := load(t, text)
		refused(t, err, want)
	}
}
