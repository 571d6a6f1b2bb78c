package draft

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// Request is one that has a server carry out an operation.
type Request struct {
	Method, Path string
	Header       http.Header
	Body         []byte
}

// ParseRequest reads a line such as "POST /orders", headers such as "Name: value", and a body in JSON or as a form.
func ParseRequest(line string, headers []string, body string) (*Request, error) {
	words := strings.Fields(line)
	if len(words) != 2 || !strings.HasPrefix(words[1], "/") {
		return nil, fmt.Errorf("--request takes a method and a path, such as \"POST /orders\", and not %q", line)
	}
	r := &Request{Method: strings.ToUpper(words[0]), Path: words[1], Header: http.Header{}, Body: []byte(body)}
	for _, header := range headers {
		name, value, found := strings.Cut(header, ":")
		if !found {
			return nil, errors.New("--header takes a name and a value, such as \"X-Tenant: shop\"")
		}
		r.Header.Add(strings.TrimSpace(name), strings.TrimSpace(value))
	}
	if body != "" && !json.Valid(r.Body) && (!strings.Contains(body, "=") || strings.HasPrefix(body, "{")) {
		return nil, errors.New("--data is neither JSON nor a form such as a=1&b=2")
	}
	return r, nil
}

// action is a Request with variables in place of the operation's values, as the lines under deliver.
type action struct {
	lines []string
	// namesOperation is set if something in it holds the operation's id, and hadSecrets if a value was replaced by a dummy.
	namesOperation, hadSecrets bool
}

var (
	ofBrowser    = regexp.MustCompile(`(?i)^(accept.*|content-.*|user-agent|connection|host|origin|referer|sec-.*|cache-control|pragma|priority|expect|upgrade.*|x-forwarded.*)$`)
	operationsID = regexp.MustCompile(`(?i)idempoten|^(x-)?(op|id|order|ref|reference|(request|order|external|client|operation|event)[-_]?(id|ref|key|number))$`)
	variables    = []struct {
		field    *regexp.Regexp
		variable string
	}{
		{regexp.MustCompile(`(?i)^(amount|total|price)([-_]?(cents|minor))?$`), "${DRILL_AMOUNT}"},
		{regexp.MustCompile(`(?i)^(text|message|description|note|content)$`), "${DRILL_TEXT}"},
	}
)

func (r *Request) action() (a action) {
	path := WithoutSecrets(r.Path)
	a.hadSecrets = path != r.Path
	header := r.Header.Clone()
	maps.DeleteFunc(header, func(name string, _ []string) bool { return ofBrowser.MatchString(name) })
	headers := a.fields(header)
	var body string
	var value any // whatever the JSON holds
	decoder := json.NewDecoder(bytes.NewReader(r.Body))
	decoder.UseNumber()
	if form, err := url.ParseQuery(string(r.Body)); json.Valid(r.Body) && decoder.Decode(&value) == nil {
		if value = a.walk("", value); !a.namesOperation {
			a.guessID(value)
		}
		body = "json: " + quote(value)
	} else if err == nil && len(form) > 0 {
		body = "form: " + quote(a.fields(form))
	}
	// A name of the caller's choice at the end of the path, as in PUT /orders/a-1, is the operation's.
	if i := strings.LastIndex(path, "/"); !a.namesOperation && strings.ContainsAny(path[i:], "0123456789") && strings.ContainsAny(path[i:], "-_") {
		path, a.namesOperation = path[:i]+"/${DRILL_OP}", true
	}
	a.lines = []string{"http: " + quote(r.Method+" "+path)}
	if len(headers) > 0 {
		a.lines = append(a.lines, "headers: "+quote(headers))
	}
	if body != "" {
		a.lines = append(a.lines, body)
	}
	return a
}

func (a *action) fields(all map[string][]string) map[string]string {
	fields := map[string]string{}
	for name, values := range all {
		fields[name] = a.text(name, values[0])
	}
	return fields
}

func (a *action) walk(name string, value any) any {
	switch v := value.(type) {
	case map[string]any:
		for _, field := range slices.Sorted(maps.Keys(v)) {
			v[field] = a.walk(field, v[field])
		}
	case []any:
		for i := range v {
			v[i] = a.walk("", v[i])
		}
	case string:
		return a.text(name, v)
	case json.Number:
		if variables[0].field.MatchString(name) {
			return variables[0].variable
		}
	}
	return value
}

var reference = regexp.MustCompile(`^[A-Za-z]+[-_][\w-]*\d[\w-]*$`)

// guessID takes the only field of an object that looks like INV-1001 for the operation's id.
func (a *action) guessID(value any) {
	object, _ := value.(map[string]any)
	names := slices.DeleteFunc(slices.Collect(maps.Keys(object)), func(name string) bool {
		text, _ := object[name].(string)
		return !reference.MatchString(text)
	})
	if len(names) == 1 {
		object[names[0]], a.namesOperation = "${DRILL_OP}", true
	}
}

func (a *action) text(name, value string) string {
	_, notNumber := strconv.Atoi(value) // a number is the id of something that exists
	switch plain := WithoutSecrets(value); {
	case operationsID.MatchString(name) && (notNumber != nil || keyName.MatchString(name)):
		a.namesOperation = true
		return "${DRILL_OP}"
	case isSecret(name):
		a.hadSecrets = true
		return dummy
	case plain != value:
		a.hadSecrets, value = true, plain
	}
	for _, v := range variables {
		if v.field.MatchString(name) {
			return v.variable
		}
	}
	return strings.ReplaceAll(value, "${", "$${")
}

// quote writes a value as JSON, which is YAML too.
func quote[T any](value T) string {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // all of it came from text
	return strings.TrimSpace(text.String())
}
