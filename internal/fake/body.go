package fake

import (
	"bytes"
	"encoding/json"
	"errors"
	"maps"
	"mime"
	"mime/multipart"
	"net/url"
	"slices"
	"strings"
)

// text is the trimmed body, without the byte order mark that some clients put first.
func (r *request) text() []byte {
	return bytes.TrimSpace(bytes.TrimPrefix(r.body, []byte("\uFEFF")))
}

func decodeJSON(r *request) *refusal {
	if len(r.text()) == 0 {
		return nil
	}
	decoder := json.NewDecoder(bytes.NewReader(r.text()))
	decoder.UseNumber()
	var sent fields
	if err := decoder.Decode(&sent); err != nil {
		if _, wrongType := errors.AsType[*json.UnmarshalTypeError](err); wrongType {
			return invalidf("The request body must be a JSON object.")
		}
		return invalidf("The request body is not valid JSON: %v.", err)
	}
	if decoder.InputOffset() != int64(len(r.text())) {
		return invalidf("The request body goes on after its JSON object.")
	}
	maps.Copy(r.fields, sent)
	return nil
}

// formValues reads the query and a form body. A semicolon is text, as it is to the providers.
func formValues(r *request) (url.Values, *refusal) {
	if bytes.HasPrefix(r.text(), []byte("{")) {
		return nil, invalidf("The request body must be form-encoded (application/x-www-form-urlencoded), not JSON.")
	}
	values, err := url.ParseQuery(strings.ReplaceAll(string(r.text()), ";", "%3B"))
	if err != nil {
		return nil, invalidf("The request body is not a valid form: %v.", err)
	}
	for name, value := range r.query {
		if !values.Has(name) {
			values[name] = value
		}
	}
	return values, nil
}

func decodeForm(r *request) *refusal {
	values, refused := formValues(r)
	r.fields = nest(values)
	return refused
}

// decodeJSONOrForm goes by the body as well as its type, because curl and urllib label JSON as a form,
// and other clients label nothing.
func decodeJSONOrForm(r *request) *refusal {
	mediaType, options, _ := mime.ParseMediaType(r.header.Get("Content-Type"))
	if mediaType == "multipart/form-data" {
		return decodeMultipart(r, options["boundary"])
	}
	if !strings.HasSuffix(mediaType, "json") && len(r.text()) > 0 && !bytes.ContainsAny(r.text()[:1], "{[") {
		return decodeForm(r)
	}
	return decodeJSON(r)
}

// decodeMultipart keeps a form's values and leaves out its files.
func decodeMultipart(r *request, boundary string) *refusal {
	// The whole body fits in this much memory, so nothing goes to disk.
	form, err := multipart.NewReader(bytes.NewReader(r.body), boundary).ReadForm(2 * maxBody)
	if err != nil {
		return invalidf("The request body is not a valid multipart form: %v.", err)
	}
	r.fields = nest(form.Value)
	return nil
}

// nest reads names such as metadata[order] and expand[] as paths. A repeated name gives a list.
func nest(values url.Values) fields {
	top := fields{}
	for _, name := range slices.Sorted(maps.Keys(values)) {
		bare, isList := strings.CutSuffix(name, "[]")
		steps := strings.SplitN(bare, "[", maxDepth+2)
		for i := 1; i < len(steps); i++ {
			steps[i] = strings.TrimSuffix(steps[i], "]")
		}
		if !isList && len(values[name]) == 1 {
			top.put(steps, values[name][0])
			continue
		}
		var list []any
		for _, value := range values[name] {
			list = append(list, value)
		}
		top.put(steps, list)
	}
	return top
}
