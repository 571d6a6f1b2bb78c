package config

import (
	"strings"
	"testing"
)

func refused(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got the error: %v\nwant one with: %s", err, want)
	}
}

func withDestination(text string) string { return strings.Replace(least, "stripe-v1", text, 1) }

// misshapen configs are refused by the schema too.
var misshapen = [][2]string{
	{"- a", "line 1: this must be a map"},
	{"destination: ietf", `line 1: a config starts with "version: 1"`},
	{"later_key: 1\nVersion: 2", `line 2: this retrydrill reads configs of version 1, not "2"`},
	{"version: 1", "line 1: destination is missing"},
	{"version: 1\ndestination: stripe-v1", "line 1: target.deliver is missing"},
	{withDestination("stripe-1"), `line 2: unknown destination "stripe-1"; did you mean "stripe-v1"?`},
	{withDestination("{retension: 1h}"), `line 2: unknown key "retension"; did you mean "retention"?`},
	{withDestination("{key: {header: A, field: b}}"), "line 2: key has both a header and a field"},
	{withDestination("{routes: [{effect: a}]}"), "line 2: a route has exactly one of"},
	{withDestination("{mismatch: 700}"), "line 2: a refusal's status must be from 400 to 599"},
	{least + "  services: {cache: memcached}", `line 5: the service "cache" must be {start: COMMAND} or`},
	{least + "  services: {cache: {image: memcached}}", `line 5: the service "cache" needs port`},
	{least + "timeout: {}", `line 5: unknown key "timeout"; did you mean "timeouts"?`},
	{least + "  stauts: ./pay", `line 5: unknown key "stauts"; did you mean "status"?`},
	{least + "  claim: {state: {}}", "line 5: claim.state must be a path in the reply's JSON, or a pattern"},
	{least + "  claim: {state: [a]}", "line 5: claim.state must be a path in the reply's JSON, or a pattern"},
	{least + "  claim: {recipt: id}", `line 5: unknown key "recipt"; did you mean "receipt"?`},
	{least + "  Deliver: ./other", `line 5: mapping key "deliver" already defined at line 4`},
	{least + "  clock: ofset", `line 5: unknown clock "ofset"; did you mean "offset"?`},
	{least + "  claim: {states: {paid: confirm}}", `line 5: unknown state "confirm"; did you mean "confirmed"?`},
	{least + "  claim: {exit: {3: faild}}", `line 5: unknown state "faild"; did you mean "failed"?`},
	{least + "  claim: {exit: [0]}", "line 5: this must map codes to states"},
	{least + "  claim: {http: {2xx: pending}}", `line 5: "2xx" is not a code`},
	{least + "  on_change: revize", `line 5: unknown on_change "revize"; did you mean "revise"?`},
	{least + "promise: at-least-one", `line 5: unknown promise "at-least-one"; did you mean "at-least-once"?`},
	{least + "model: {}", "line 5: model needs turns"},
	{least + "model: {turns: [refund]}", "line 5: a turn is {tool: NAME"},
	{least + "model: {turns: [[]]}", "line 5: a turn is empty"},
	{least + "model: {turns: [{tool: a, say: b}]}", "line 5: a turn is {tool: NAME"},
	{least + "model: {turns: [{tool: a, args: {}}]}", `line 5: unknown key "args"`},
	{least + "model: {turns: [{tool: a, arguments: [1]}]}", "line 5: arguments must be a map"},
	{least + "model: {turns: [" + strings.Repeat("{say: a}, ", 51) + "]}", "line 5: the script has 51 turns; the limit is 50"},
	{least + "  mcp: {http: mcp}", "line 5: mcp needs the server's path under http"},
	{least + "  prepare: ./login", "line 5: prepare must be a list"},
	{least + "  prepare: [~]", "line 5: an item under prepare is empty"},
	{least + "  prepare: [{command: a, form: {}}]", "line 5: form belongs to an http action"},
	{least + "  prepare: [{command: a, json: {}}]", "line 5: json belongs to an http or a tool action"},
	{least + "  prepare: [{http: POST /, form: {}, json: {}}]", "line 5: a request has one body"},
	{least + "  prepare: [{command: a, capture: id}]", "line 5: capture must map names"},
	{least + "  prepare: [{command: a, capture: {a b: id}}]", `line 5: "a b" is not a name for a capture`},
	{least + "  prepare: [{command: a, capture: {id: }}]", "line 5: the capture id must be a path"},
	{least + "  prepare: [{command: a, capture: {id: {}}}]", "line 5: the capture id must be a path"},
	{least + "  prepare: [{http: GET /, capture: {id: {header: a, cookie: b}}}]", "line 5: the capture id has both"},
	{least + "  lease: 60", `line 5: "60" is not a length of time`},
	{least + "  tenants: 2", `line 5: tenants must be true or false, not "2"`},
	{least + "  pass_env: HOME", "line 5: pass_env must be a list"},
	{least + "  pass_env: [A=b]", `line 5: "A=b" under pass_env is not the name of a variable`},
	{least + "  env: [A=b]", "line 5: env must be a map"},
	{least + "  env: {A: [b]}", "line 5: A must be a single value"},
	{least + "  ready: /up", "line 5: ready needs start"},
	{least + "  webhook: /hook", "line 5: webhook needs start"},
	{least + "  start: ./shop\n  webhook: hook", "line 6: webhook must be a path"},
	{least + "  start: ./shop\n  ready: up", "line 6: ready must be a path"},
	{least + "  start: [./shop]", "line 5: this must be one line of text"},
	{least + "  start:\n    api:", `line 6: the role "api" needs one line of text`},
	{least + "  status: [./pay, status]", "line 5: an action is a command, or a map"},
	{least + `  status: " "`, "line 5: an action is a command, or a map"},
	{least + "  status: {http: GET /, tool: a}", "line 5: an action is a command, or a map"},
	{least + "  status: {htp: GET /}", `line 5: unknown key "htp"; did you mean "http"?`},
	{least + "  status:\n    json: 1\n    http: /orders", "line 7: http must be a method and a path"},
	{least + "  status:\n    tool: a\n    headers: {}", "line 7: headers belong to an http action"},
	{least + "  status:\n    sql: SELECT 1\n    json: {}", "line 7: json belongs to an http or a tool action"},
	{least + "max_attempts: 0", "line 5: max_attempts must be at least 1"},
	{least + "max_attempts: 2.5", `line 5: max_attempts must be a whole number, not "2.5"`},
	{least + "timeouts: {hang: -1s}", `line 5: "-1s" is not a length of time`},
	{least + "expect: payment", "line 5: expect must map kinds of effect to counts"},
	{least + "expect:\n  payment:", "line 6: a kind of effect needs a count"},
	{least + "expect: {payment: -1}", "line 5: a count cannot be negative"},
	{least + "expect: {payment: {mx: 1}}", `line 5: unknown key "mx"; did you mean "max"?`},
	{least + "waive: [{scenario: outage}]", "line 5: a waiver needs a reason"},
	{least + "waive: [{reason: slow}]", "line 5: a waiver needs the scenario"},
}

// inconsistent configs have parts that do not go together.
var inconsistent = [][2]string{
	{least + "  start: {api: ./shop}\n  ready: {web: /up}", `line 6: ready names the role "web"`},
	{least + "  status: {http: GET /}", "line 5: an http action needs start"},
	{least + "  claim: {http: {200: pending}}", "line 5: claim.http needs an http action"},
	{least + "  claim: {state: {pattern: '('}}", "line 5: the pattern of claim.state: error parsing regexp: missing closing ): `(`"},
	{least + "  claim: {exit: {256: failed}}", "line 5: 256 is not an exit code"},
	{least + "  claim: {exit: {3: failed, 03: unknown}}", "line 5: the code 3 is listed twice"},
	{head + "  start: ./shop\n  deliver: {http: POST /}\n  claim: {exit: {0: pending}}", "line 6: claim.exit needs a command"},
	{head + "  start: ./shop\n  deliver: {http: POST /}\n  claim: {http: {20: pending}}", "line 6: 20 is not an HTTP status"},
	{least + "  status: {command: a, capture: {id: id}}", "line 5: capture belongs to target.deliver or to an action under target.prepare"},
	{head + "  deliver: {command: a, capture: {id: {header: a}}}", "line 4: only an http action has headers and cookies"},
	{head + "  start: a\n  deliver: {http: 'POST /${DRILL_CAPTURE_ID}', capture: {id: id}}", "line 5: ${DRILL_CAPTURE_ID} would be empty here"},
	{head + "  start: a\n  deliver: {http: POST /, capture: {id: id}}\n  idle: {http: 'GET /${DRILL_CAPTURE_ID}'}", "line 6: ${DRILL_CAPTURE_ID} would be empty here"},
	{least + "  prepare: [{command: a, capture: {id: {header: a}}}]", "line 5: only an http action has headers and cookies"},
	{least + "  prepare: [{command: a, capture: {id: {pattern: '('}}}]", "line 5: the pattern of the capture id"},
	{least + "  prepare: [{command: a, capture: {a-b: a, a_b: b}}]", "line 5: two captures would both be DRILL_CAPTURE_A_B"},
	{least + "  start: ./shop\n  prepare: [{http: 'GET /${DRILL_CAPTURE_ID}', capture: {id: id}}]", "line 6: ${DRILL_CAPTURE_ID} would be empty here"},
	{least + "  migrate: ./shop schema", "line 5: migrate needs postgres: true"},
	{least + "  status: {tool: find}", "line 5: a tool action needs mcp"},
	{least + "  status: {sql: SELECT 1}", "line 5: an sql action needs postgres: true"},
	{least + "  postgres: true\n  recover: {sql: SELECT 1}", "line 6: sql only reads"},
	{least + "  env:\n    A: b\n    URL: ${DRIL_URL}", "line 7: nothing sets ${DRIL_URL}; did you mean ${DRILL_URL}?"},
	{least + "  env:\n    DB: ${DRILL_DATABASE_URL}", "line 6: nothing sets ${DRILL_DATABASE_URL}"},
	{least + "  env: {A B: c}", `line 5: "A B" under env is not the name of a variable`},
	{least + "  mcp: ./shop\n  status:\n    tool: find\n    json:\n      id: ${DRILL_ID}", "line 9: nothing sets ${DRILL_ID}"},
	{least + "  postgres: true\n  idle:\n    sql: SELECT ${DRILL_OP}", "line 7: ${DRILL_OP} would be empty here"},
	{least + "operation:\n  params:\n    a-b: 1\n    a_b: 2", "line 8: two parameters would both be DRILL_PARAM_A_B"},
	{least + "expect: {paymnet: 1}", `line 5: unknown kind of effect "paymnet"; did you mean "payment"?`},
	{least + "expect:\n  payment: 1\n  Payment: 2", "line 7: payment is under expect twice"},
	{least + "expect: {payment: {min: 2, max: 1}}", "line 5: max is less than min"},
	{least + "  services: {cache: {start: memcached, port: 11211}}", "line 5: port belongs to an image"},
	{least + "  port: 8000", "line 5: port needs start"},
	{least + "  start: ./shop\n  port: 70000", "line 6: port must be a number from 1 to 65535"},
	{least + "  start: {web: ./shop}\n  port: {api: 80}", `line 6: port names the role "api"`},
	{least + "  reach: [https://a.test]", "line 5: reach lists hosts"},
	{least + "  services: {cache: {start: memcached, clock: auto}}", "line 5: the only clock of a service is none"},
	{least + "  services: {a-b: {start: x}, a_b: {start: y}}", "line 5: two services would both be at DRILL_SERVICE_A_B"},
	{least + "expect:\n  customer: 1\n  refund: {undoes: paymnet}", `line 7: undoes: unknown kind of effect "paymnet"`},
	{least + "expect: {refund: {undoes: Refund}}", "line 5: undoes: refund cannot undo itself"},
	{least + "expect: {refund: {undoes: [payment, transfer]}}", "line 5: undoes needs one kind of effect"},
	{least + "matters: [amount]", "line 5: matters and ignore map kinds of effect to fields"},
	{least + "matters:\n  payment:", "line 6: payment needs a field or a list of fields"},
	{least + "ignore: {payment: [{a: b}]}", "line 5: payment needs a field or a list of fields"},
	{least + "ignore:\n  paymnet: amount", `line 6: unknown kind of effect "paymnet"; did you mean "payment"?`},
	{least + "ignore:\n  payment: a\n  Payment: b", "line 7: payment is under ignore twice"},
	{least + "matters: {Payment: a}\nignore:\n  payment:\n    - b\n    - a", `line 9: "a" of payment is under both matters and ignore`},
	{withDestination("{routes: [{create: POST /a, effect: a, undoes: mail}]}"), "line 2: undoes must name a kind that a destination of this config makes"},
}

func TestRefusalNamesFileAndLine(t *testing.T) {
	for _, row := range append(misshapen, inconsistent...) {
		_, err := load(t, row[0])
		refused(t, err, "retrydrill.yaml: "+row[1])
	}
}

func TestVariablesThatAreSetAreNotRefused(t *testing.T) {
	c := mustLoad(t, head+`
  <<: {env: {A: "${HOME} ${TOKEN} $${LATER} ${DRILL_URL_STRIPE_V1}"}}
  pass_env: [TOKEN]
  deliver: ./pay "${THE_SHELLS_OWN}"
  start: ./shop
  status: {http: "GET /${A}"}`)
	same(t, "env", len(c.Target.Env), 1)
}
