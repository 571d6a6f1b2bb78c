package config

import (
	"encoding/json"
	"fmt"
	"testing"

	"go.yaml.in/yaml/v3"
)

func action(t *testing.T, text string) *Action {
	t.Helper()
	var a Action
	if err := yaml.Unmarshal([]byte(text), &a); err != nil {
		t.Fatal(err)
	}
	return &a
}

const awkward = "a/b?c=d&e #'\"\\\n${DRILL_OP}é"

var variables = Variables{"DRILL_OP": "op-1", "DRILL_AMOUNT": "4523", "X": awkward}

func TestExpand(t *testing.T) {
	for text, want := range map[string]string{
		"${DRILL_OP}:${DRILL_AMOUNT}": "op-1:4523", "${X}": awkward, "$${DRILL_OP}": "${DRILL_OP}", "$DRILL_OP ${ $$": "$DRILL_OP ${ $$",
	} {
		same(t, text, variables.Expand(text, nil), want)
	}
}

func TestURL(t *testing.T) {
	same(t, "URL", action(t, "http: get /a/${X}/b?q=${X}&op=${DRILL_OP}").URL(variables),
		"/a/a%2Fb%3Fc=d&e%20%23%27%22%5C%0A$%7BDRILL_OP%7D%C3%A9/b?q=a%2Fb%3Fc%3Dd%26e+%23%27%22%5C%0A%24%7BDRILL_OP%7D%C3%A9&op=op-1")
}

func TestJSON(t *testing.T) {
	for written, want := range map[string]string{
		`{a: "${DRILL_AMOUNT}", b: ["${DRILL_AMOUNT}", "${DRILL_AMOUNT}"]}`:  `{"a":4523,"b":[4523,4523]}`,
		`["${DRILL_AMOUNT} EUR", 'x:"${DRILL_AMOUNT}"', "$${DRILL_AMOUNT}"]`: `["4523 EUR","x:\"4523\"","${DRILL_AMOUNT}"]`,
		`[007, 0x1F, 1_000, +15550001111, .5, .inf, 2026-01-01, yes, 12:30]`: `["007","0x1F","1_000","+15550001111",".5",".inf","2026-01-01","yes","12:30"]`,
		`[1.10, -3, 1e3, 123456789012345678901234567890, "12"]`:              `[1.10,-3,1e3,123456789012345678901234567890,"12"]`,
		`[true, False, null, "true", {}, []]`:                                `[true,false,null,"true",{},[]]`,
		`{007: a, true: b, null: c, Mixed: ~}`:                               `{"007":"a","Mixed":null,"null":"c","true":"b"}`,
		`{a: &base {n: 1.0}, b: {<<: *base, m: 2}}`:                          `{"a":{"n":1.0},"b":{"m":2,"n":1.0}}`,
		`null`: ``,
	} {
		same(t, written, string(action(t, "tool: pay\njson: "+written).JSON(variables)), want)
	}
	var body map[string]string
	if err := json.Unmarshal(action(t, `{tool: pay, json: {text: "<${X}>"}}`).JSON(variables), &body); err != nil {
		t.Fatal(err)
	}
	same(t, "an awkward value", body, map[string]string{"text": "<" + awkward + ">"})
}

func TestQuery(t *testing.T) {
	for _, row := range []struct {
		written, sql string
		args         []string
	}{
		{"id = ${X} AND n = ${DRILL_AMOUNT}", "id = $1 AND n = $2", []string{awkward, "4523"}},
		{"id = '${X}'", "id = $1", []string{awkward}},
		{"a = 'it''s' AND b LIKE 'it''s ${DRILL_OP}%'", "a = 'it''s' AND b LIKE $1", []string{"it's op-1%"}},
		{"-- the job's row\nid = ${DRILL_OP} AND s = 'x'", "-- the job's row\nid = $1 AND s = 'x'", []string{"op-1"}},
		{"/* not ${X} */ a = '--' AND id = ${DRILL_OP}", "/* not ${X} */ a = '--' AND id = $1", []string{"op-1"}},
	} {
		sql, args := (&Action{SQL: row.written}).Query(variables, func(n int) string { return fmt.Sprint("$", n) })
		same(t, row.written, append(args, sql), append(row.args, row.sql))
	}
}
