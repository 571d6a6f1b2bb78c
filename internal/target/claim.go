package target

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/retrydrill/retrydrill/internal/config"
	"github.com/retrydrill/retrydrill/internal/history"
)

// ReadReply reads the claim in the reply to a delivery.
// The error is about a state that has no meaning; the claim is then unknown.
func ReadReply(t *config.Target, reply Reply) (history.Claim, error) {
	if state, listed := byCode(t.Claim, reply); listed {
		return read(t.Claim, reply, history.Claim{State: state})
	}
	inferred := history.Unknown
	switch {
	case reply.Ending == Accepted, reply.Ending == Succeeded && t.Deliver.Command != "" && len(t.Start) > 0:
		inferred = history.Pending
	case reply.Ending == Succeeded:
		inferred = history.Confirmed
	case reply.Status/100 == 4:
		inferred = history.Rejected
	}
	return read(t.Claim, reply, history.Claim{State: inferred, Inferred: true})
}

// NamesState reports whether a reply's own text has a state, apart from what its code is listed to mean.
func NamesState(t *config.Target, reply Reply) bool {
	claim, _ := read(t.Claim, reply, history.Claim{Inferred: true})
	return !claim.Inferred
}

// ReadStatus is ReadReply for the status action.
func ReadStatus(t *config.Target, reply Reply) (history.Claim, error) {
	output := strings.TrimSpace(reply.Output)
	absent := reply.Ending == NotFound || (reply.Ending == Succeeded && (output == "" || output == "null"))
	// Codes that deliver can end with are listed for deliver. They do not turn "no record" or a server's error into a state.
	sameForm := (reply.Status != 0 && t.Deliver.Method != "") || (reply.Exit != nil && t.Deliver.Command != "")
	keepsMeaning := sameForm && (absent || reply.Status >= 500)
	switch state, listed := byCode(t.Claim, reply); {
	case listed && !keepsMeaning:
		return read(t.Claim, reply, history.Claim{State: state})
	case absent:
		return read(t.Claim, reply, history.Claim{State: history.Absent, Inferred: true})
	}
	return read(t.Claim, reply, history.Claim{State: history.Unknown, Inferred: true})
}

// byCode returns the state that the config lists for a reply's exit code or HTTP status.
func byCode(c config.Claim, reply Reply) (state history.State, listed bool) {
	if reply.Exit != nil {
		state, listed = c.Exit[*reply.Exit]
	} else {
		state, listed = c.HTTP[reply.Status]
	}
	return state, listed
}

// read completes the claim that the action's ending gives. A state in the output replaces that one.
func read(paths config.Claim, reply Reply, claim history.Claim) (history.Claim, error) {
	claim.How, claim.HTTP, claim.Text = reply.How, reply.Status, strings.TrimSpace(reply.Output)
	if reply.Ending == Died {
		return claim, nil
	}
	statePath := cmp.Or(paths.State, "state")
	object := lastObject(reply.Output, statePath)
	claim.Receipt = given(gjson.Get(object, cmp.Or(paths.Receipt, "receipt"))).String()
	claim.Attempts = given(gjson.Get(object, cmp.Or(paths.Attempts, "attempts"))).Raw
	claim.Evidence = given(gjson.Get(object, cmp.Or(paths.Evidence, "evidence"))).Raw
	var word string
	if paths.StatePattern != nil {
		word = matchedWord(paths.StatePattern, claim.Text)
	} else if object != "" {
		claim.Text, word = object, gjson.Get(object, statePath).String()
	}
	if word == "" {
		return claim, nil
	}
	state, known := paths.States.Translate(word)
	if !known {
		claim.State, claim.Inferred = history.Unknown, true
		return claim, fmt.Errorf("the target gave the state %q, which has no meaning here; say what it means, like "+
			"target.claim.states: {%q: confirmed} (or failed, pending, unknown, rejected, absent)", word, word)
	}
	claim.State, claim.Inferred = state, false
	return claim, nil
}

// matchedWord returns the pattern's first group, or else its match. Of several matches it takes the first on the
// last line that has one, since a later line corrects an earlier one.
func matchedWord(pattern *regexp.Regexp, text string) (word string) {
	text = strings.ReplaceAll(text, "\r\n", "\n")
	taken := 0
	for _, match := range pattern.FindAllStringSubmatchIndex(text, -1) {
		start, end := match[0], match[1]
		if len(match) > 2 && match[2] >= 0 {
			start, end = match[2], match[3]
		}
		found := strings.TrimSpace(text[start:end])
		if found == "" {
			continue
		}
		if word == "" || strings.Contains(text[taken:start], "\n") {
			word = found
		}
		taken = start
	}
	return word
}

// given turns a value that says nothing (null, "", [], {}, 0, false) into no value.
func given(value gjson.Result) gjson.Result {
	switch strings.Join(strings.Fields(value.Raw), "") {
	case "null", `""`, "[]", "{}", "0", "false":
		return gjson.Result{}
	}
	return value
}

// lastObject returns the last JSON object in the output that has a state or, if none has, the last of all.
// A structured log line after the claim therefore does not hide it.
func lastObject(output, statePath string) string {
	var last, stated string
	// Text full of objects that never close would be read again from every brace. Once that has cost too much,
	// an object must fit on its line, and a line gets one try.
	budget := 32 * outputLimit
	for {
		start := strings.IndexByte(output, '{')
		if start < 0 {
			break
		}
		output = output[start:]
		text, skip := output, 1
		if budget <= 0 {
			text, _, _ = strings.Cut(output, "\n")
			skip = len(text)
		}
		var object json.RawMessage
		if err := json.NewDecoder(strings.NewReader(text)).Decode(&object); err != nil {
			if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
				budget -= int(syntax.Offset)
			} else {
				budget -= len(text)
			}
			output = output[skip:]
			continue
		}
		last, output = string(object), output[len(object):]
		if gjson.Get(last, statePath).Exists() {
			stated = last
		}
	}
	return cmp.Or(stated, last)
}
