package fake

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"io"
	"maps"
	"mime"
	"mime/multipart"
	"net/http"
	"net/url"
	"path"
	"slices"
	"strings"
)

const maxBody = 1 << 20

// request is an HTTP request, read whole.
type request struct {
	id     string // hexadecimal, for the provider's request id
	method string
	origin string // scheme and host, for links
	path   string // clean, and still escaped
	header http.Header
	query  url.Values
	body   []byte

	// A dialect's decode sets these.
	fields fields
	action string // names the route, where the path does not
	realm  string // narrows a key's scope beyond the contract's, as a region does
	// hasToken is set when a credential came among the parameters.
	hasToken bool

	pathParams map[string]string
	key        string
	keyField   string // where the contract reads the key, if in a field
}

func readRequest(from *http.Request, id string) (*request, *refusal) {
	r := &request{
		id: id, method: from.Method, origin: "http://" + from.Host, path: path.Clean("/" + from.URL.EscapedPath()),
		header: from.Header.Clone(), query: from.URL.Query(), fields: fields{}, pathParams: map[string]string{},
	}
	if from.TLS != nil {
		r.origin = "https://" + from.Host
	}
	body, err := io.ReadAll(io.LimitReader(cmp.Or[io.ReadCloser](from.Body, http.NoBody), maxBody+1))
	switch {
	case err != nil:
		return r, invalidf("The request body could not be read: %v.", err)
	case len(body) > maxBody:
		// A client that is still sending when the answer comes may see a reset instead.
		_, _ = io.CopyN(io.Discard, from.Body, 64*maxBody)
		return r, refusef(invalid, http.StatusRequestEntityTooLarge, "The request body is larger than 1 MiB.")
	}
	r.body = body
	return r, nil
}

func (r *request) endpoint() string { return r.method + " " + r.path }

func (r *request) bind(to *route) {
	values := to.pattern.FindStringSubmatch(r.endpoint())
	for i, name := range parameterNames(to.name) {
		// Only a translator's path can hold a bad escape, and then it means what it says.
		unescaped, _ := url.PathUnescape(values[i+1])
		r.pathParams[name] = cmp.Or(unescaped, values[i+1])
	}
}

// parameters are those of the query, the body and the path together.
func (r *request) parameters() fields {
	all := nest(r.query)
	maps.Copy(all, r.fields.clone())
	for name, value := range r.pathParams {
		if sent, taken := all[name]; taken && textOf(sent) != value {
			name = "path." + name
		}
		all[name] = value
	}
	return all
}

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
