package contract

import (
	"maps"
	"net/http"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/retrydrill/retrydrill/internal/fields"
	"github.com/retrydrill/retrydrill/internal/yamlfile"
)

// Replay says how a replay differs from the first answer.
type Replay struct {
	Header string `yaml:"header"`
	Value  string `yaml:"value"`
	// Status and Respond replace those of a success, as where a repeat is told "already exists".
	Status  int       `yaml:"status"`
	Respond *Template `yaml:"respond"`
	// Current shows the object as it is now instead of the stored body.
	Current bool `yaml:"current"`
}

// Answer is a refusal with a status, or else a replay.
type Answer struct {
	Replays bool
	Status  int
	Respond *Template
	Headers Headers
}

// Headers maps the names of headers to texts that may hold placeholders.
type Headers map[string]string

// Fill leaves out a header that names a value which is missing, as the link to the page after the last.
func (h Headers) Fill(values fields.Map) map[string]string {
	filled := map[string]string{}
	for name, text := range h {
		if value, whole := fillText(text, values); whole {
			filled[http.CanonicalHeaderKey(name)] = value
		}
	}
	return filled
}

func (h Headers) check(node *yaml.Node) error {
	for _, name := range slices.Sorted(maps.Keys(h)) {
		if !headerName.MatchString(name) {
			return yamlfile.Errorf(node, "%q is not a header's name", name)
		}
	}
	return nil
}

// Errors words a destination's refusals. Its maps go by the reason for a refusal.
type Errors struct {
	Respond  *Template            `yaml:"respond"`
	Codes    map[string]*Template `yaml:"codes"`
	Statuses map[string]int       `yaml:"statuses"`
}

var (
	// badRequests are the reasons whose status no other key gives.
	badRequests = []string{"invalid", "unauthorised", "unrouted", "not_found"}
	reasons     = append(slices.Clone(badRequests), "mismatch", "in_flight", "declined", "throttled", "unavailable", "server_error")
)

func (c *Contract) setErrors(node *yaml.Node) (err error) {
	var e Errors
	if err := yamlfile.Decode(node, &e); err != nil {
		return err
	}
	if e.Respond == nil && c.Errors.Respond == nil {
		return yamlfile.Errorf(node, `errors needs the body of a refusal, like respond: {error: "${code}", message: "${message}"}`)
	}
	for _, status := range e.Statuses {
		if status/100 != 2 && status/100 != 4 {
			return yamlfile.Errorf(yamlfile.At(node, "statuses"), "a bad request gets a 4xx, or a 2xx with the error in its body, not %d", status)
		}
	}
	if e.Respond != nil {
		c.Errors.Respond = e.Respond
	}
	if c.Errors.Codes, err = byReason(yamlfile.At(node, "codes"), c.Errors.Codes, e.Codes, reasons); err != nil {
		return err
	}
	c.Errors.Statuses, err = byReason(yamlfile.At(node, "statuses"), c.Errors.Statuses, e.Statuses, badRequests)
	return err
}

// byReason lays what is written over what is inherited.
func byReason[T any](at *yaml.Node, inherited, written map[string]T, known []string) (map[string]T, error) {
	both := map[string]T{}
	maps.Copy(both, inherited)
	for _, word := range slices.Sorted(maps.Keys(written)) {
		reason, err := yamlfile.Choose(word, "reason", known...)
		if err != nil {
			return nil, yamlfile.Errorf(at, "%w", err)
		}
		both[reason] = written[word]
	}
	return both, nil
}

func (c *Contract) setReplay(node *yaml.Node) error {
	// Decoding would write through the pointer, into the template of the contract that this one is like.
	inherited := c.Replay.Respond
	c.Replay.Respond = nil
	if err := yamlfile.Decode(node, &c.Replay); err != nil {
		return err
	}
	if c.Replay.Respond == nil {
		c.Replay.Respond = inherited
	}
	switch r := c.Replay; {
	case r.Header != "" && !headerName.MatchString(r.Header):
		return yamlfile.Errorf(node, "%q is not a header's name; write it like {header: Idempotent-Replayed, value: \"true\"}", r.Header)
	case r.Header == "" && r.Value != "":
		return yamlfile.Errorf(node, "a replay's value needs the header that carries it")
	case r.Status != 0 && (r.Status < 200 || r.Status > 499):
		return yamlfile.Errorf(node, "a replay's status must be from 200 to 499, not %d", r.Status)
	}
	return nil
}

// readAnswer reads `replay`, a status, or a map. That has the status of the answer that it replaces, unless it says.
func (c *Contract) readAnswer(node *yaml.Node, replaced Answer) (Answer, error) {
	spec := struct {
		Status  int       `yaml:"status"`
		Respond *Template `yaml:"respond"`
		Headers Headers   `yaml:"headers"`
	}{Status: replaced.Status}
	var err error
	switch {
	case is(node, "replay"):
		replaced.Replays = true
		return replaced, nil
	case node.Value != "" && strings.Trim(node.Value, "0123456789") == "":
		err = yamlfile.Decode(node, &spec.Status)
	case node.Kind == yaml.MappingNode:
		err = yamlfile.Decode(node, &spec)
	default:
		err = yamlfile.Errorf(node, "%q is not an answer; write a status such as 409, {status: 409, respond: ...} or replay", node.Value)
	}
	inSuccess := spec.Status/100 == 2 && spec.Status != http.StatusNoContent
	switch {
	case err != nil:
	case inSuccess && spec.Respond == nil && c.Errors.Respond == nil:
		err = yamlfile.Errorf(node, "a refusal inside a %d needs a body that tells it from a success, like {status: %[1]d, respond: {ok: false}}", spec.Status)
	case !inSuccess && (spec.Status < 400 || spec.Status > 599):
		err = yamlfile.Errorf(node, "a refusal's status must be from 400 to 599, or that of a success with a body, not %d", spec.Status)
	default:
		err = spec.Headers.check(node)
	}
	return Answer{Status: spec.Status, Respond: spec.Respond, Headers: spec.Headers}, err
}

func (c *Contract) setMismatch(node *yaml.Node) (err error) {
	c.Mismatch, err = c.readAnswer(node, c.Mismatch)
	return err
}

func (c *Contract) setInFlight(node *yaml.Node) (err error) {
	c.InFlight, err = c.readAnswer(node, c.InFlight)
	return err
}

func (c *Contract) setDecline(node *yaml.Node) (err error) {
	c.Decline, err = c.readDecline(node)
	return err
}

func (c *Contract) readDecline(node *yaml.Node) (Answer, error) {
	decline, err := c.readAnswer(node, c.Decline)
	if err == nil && (decline.Replays || decline.Status >= 500) {
		err = yamlfile.Errorf(node, "a decline is a definite refusal, so it needs a status from 400 to 499, or that of a success with a body")
	}
	return decline, err
}

func (c *Contract) setThrottle(node *yaml.Node) (err error) {
	if c.Throttle, err = c.readAnswer(node, c.Throttle); err == nil && c.Throttle.Replays {
		err = yamlfile.Errorf(node, "a throttled request is refused before its key is read, so it needs a status")
	}
	return err
}

func (c *Contract) setServerError(node *yaml.Node) (err error) {
	c.ServerError, err = c.readServerError(node)
	return err
}

func (c *Contract) readServerError(node *yaml.Node) (Answer, error) {
	answer, err := c.readAnswer(node, c.ServerError)
	if err == nil && (answer.Replays || answer.Status != http.StatusInternalServerError && answer.Status/100 != 2) {
		err = yamlfile.Errorf(node, "a server error leaves the outcome unknown, so it needs the status 500, or that of a success with a body")
	}
	return answer, err
}
