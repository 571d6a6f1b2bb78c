package provider

import (
	"bytes"
	"encoding/json"
	"io"
	"maps"
	"math"
	"mime"
	"mime/multipart"
	"net/url"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/retrydrill/retrydrill/internal/fields"
)

// text is the trimmed body, without the byte order mark that some clients put first.
func (r *Request) text() []byte {
	return bytes.TrimSpace(bytes.TrimPrefix(r.Body, []byte("\uFEFF")))
}

// parseJSON gives nil for an empty body.
func parseJSON(text []byte) (any, *Refusal) {
	if len(text) == 0 {
		return nil, nil
	}
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	var sent any
	if err := decoder.Decode(&sent); err != nil {
		return nil, Invalidf("The request body is not valid JSON: %v.", err)
	}
	if decoder.InputOffset() != int64(len(text)) {
		return nil, Invalidf("The request body goes on after its JSON value.")
	}
	return sent, nil
}

// DecodeJSON takes a JSON object, or an empty body.
func DecodeJSON(r *Request) *Refusal {
	sent, refused := parseJSON(r.text())
	object, isObject := fields.AsMap(sent)
	if sent != nil && !isObject {
		return Invalidf("The request body must be a JSON object.")
	}
	maps.Copy(r.Fields, object)
	return refused
}

// FormValues reads the query and a form body. A semicolon is text, as it is to the providers.
func FormValues(r *Request) (url.Values, *Refusal) {
	if bytes.HasPrefix(r.text(), []byte("{")) {
		return nil, Invalidf("The request body must be form-encoded (application/x-www-form-urlencoded), not JSON.")
	}
	values, err := url.ParseQuery(strings.ReplaceAll(string(r.text()), ";", "%3B"))
	if err != nil {
		return nil, Invalidf("The request body is not a valid form: %v.", err)
	}
	for name, value := range r.Query {
		if !values.Has(name) {
			values[name] = value
		}
	}
	return values, nil
}

// DecodeForm takes a form, with nested names such as metadata[order].
func DecodeForm(r *Request) *Refusal {
	values, refused := FormValues(r)
	r.Fields, r.IsForm = fields.Nest(values), true
	return refused
}

// DecodeJSONOrForm goes by the body as well as its type, because curl and urllib label JSON as a form,
// and other clients label nothing.
func DecodeJSONOrForm(r *Request) *Refusal {
	mediaType, options, _ := mime.ParseMediaType(r.Header.Get("Content-Type"))
	if mediaType == "multipart/form-data" {
		return decodeMultipart(r, options["boundary"])
	}
	if !strings.HasSuffix(mediaType, "json") && len(r.text()) > 0 && !bytes.ContainsAny(r.text()[:1], "{[") {
		return DecodeForm(r)
	}
	return DecodeJSON(r)
}

// WholeBody names the one parameter of a body that has no named parts: a text, or a JSON array.
const WholeBody = "body"

var (
	startsLikeJSON = regexp.MustCompile(`^\[?\s*\{`)
	startsLikeForm = regexp.MustCompile(`^[\pL\d_.:$@&%+*~/\[\]-]+=`)
)

// DecodeAny also takes a JSON array and a text. It refuses only a body that claims a format and breaks it.
// The type that curl and urllib give every body is no such claim, unless the body starts like a form.
func DecodeAny(r *Request) *Refusal {
	mediaType, options, _ := mime.ParseMediaType(r.Header.Get("Content-Type"))
	text := r.text()
	saysJSON := strings.HasSuffix(mediaType, "/json") || strings.HasSuffix(mediaType, "+json")
	hasDefaultType := mediaType == "" || mediaType == "application/x-www-form-urlencoded"
	switch {
	case mediaType == "multipart/form-data":
		return decodeMultipart(r, options["boundary"])
	case len(text) == 0:
		return nil
	case saysJSON, hasDefaultType && startsLikeJSON.Match(text), bytes.ContainsAny(text[:1], "{[") && json.Valid(text):
		return decodeJSONValue(r)
	case startsLikeForm.Match(text):
		if refused := DecodeForm(r); refused == nil || hasDefaultType {
			return refused
		}
	}
	r.Fields = fields.Map{WholeBody: printable(r.Body)}
	return nil
}

func decodeJSONValue(r *Request) *Refusal {
	sent, refused := parseJSON(r.text())
	if object, ok := fields.AsMap(sent); ok {
		r.Fields = object
	} else if sent != nil {
		r.Fields = fields.Map{WholeBody: sent}
	}
	return refused
}

// printable escapes binary content, so that JSON keeps every byte of it and any id in it can still be found.
func printable(content []byte) string {
	if utf8.Valid(content) {
		return string(content)
	}
	return strconv.Quote(string(content))
}

// decodeMultipart makes each file an object with its filename and its content.
func decodeMultipart(r *Request, boundary string) *Refusal {
	parts, err := readParts(r.Body, boundary)
	if err != nil {
		return Invalidf("The request body is not a valid multipart form: %v.", err)
	}
	r.Fields, r.IsForm = fields.Nest(parts), true
	return nil
}

func readParts(body []byte, boundary string) (map[string][]any, error) {
	// The body is in memory already, so with no limit here nothing goes to disk.
	form, err := multipart.NewReader(bytes.NewReader(body), boundary).ReadForm(math.MaxInt32)
	if err != nil {
		return nil, err
	}
	parts := map[string][]any{}
	for name, values := range form.Value {
		for _, value := range values {
			parts[name] = append(parts[name], printable([]byte(value)))
		}
	}
	for name, files := range form.File {
		for _, file := range files {
			content, err := contentOf(file)
			if err != nil {
				return nil, err
			}
			parts[name] = append(parts[name], fields.Map{"filename": file.Filename, "content": printable(content)})
		}
	}
	return parts, nil
}

func contentOf(file *multipart.FileHeader) ([]byte, error) {
	content, err := file.Open()
	if err != nil {
		return nil, err
	}
	defer content.Close()
	return io.ReadAll(content)
}
