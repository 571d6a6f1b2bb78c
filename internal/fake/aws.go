package fake

import (
	"cmp"
	"encoding/xml"
	"maps"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"github.com/retrydrill/retrydrill/internal/fields"
)

var (
	signedRegion = regexp.MustCompile(`/\d{8}/([^/]+)/[^/]+/aws4_request`)
	// queryEnvelope matches the parameters that route or sign a request, and so say nothing of its content.
	queryEnvelope = regexp.MustCompile(`^(Action|Version|X-Amz-.*|AWSAccessKeyId|Signature.*|Timestamp|Expires|SecurityToken)$`)
)

// regionOf reads the region from the signature, which nothing verifies.
func regionOf(r *request) string {
	if m := signedRegion.FindStringSubmatch(r.header.Get("Authorization") + r.query.Get("X-Amz-Credential")); m != nil {
		return m[1]
	}
	return "us-east-1"
}

// decodeAWSQuery reads the query protocol: a form whose Action names the route and whose names are dotted paths.
func decodeAWSQuery(r *request) *refusal {
	values, refused := formValues(r)
	r.action, r.query = values.Get("Action"), nil
	for _, name := range slices.Sorted(maps.Keys(values)) {
		if !queryEnvelope.MatchString(name) {
			r.fields.PutDotted(name, values.Get(name))
		}
	}
	return refused
}

func awsRequestID(r *request) string { return uuidOf(r.id) }

func uuidOf(digits string) string {
	return digits[:8] + "-" + digits[8:12] + "-" + digits[12:16] + "-" + digits[16:20] + "-" + digits[20:32]
}

func stampAWS(r *request, _ string, header map[string]string) {
	header["X-Amzn-Requestid"] = awsRequestID(r)
}

// awsCode picks an error's code. An action that the service lacks is a 400, not a 404.
func awsCode(r *request, f *refusal, codes map[reason]string) string {
	if f.reason == unrouted && r.action != "" {
		f.status = http.StatusBadRequest
	}
	return cmp.Or(f.code, codes[f.reason], "InvalidParameterValue")
}

func requireAWS(r *request, names ...string) *refusal {
	for _, name := range names {
		if r.fields.Text(name) == "" {
			return invalidf("The request must contain the parameter %s.", name).coded("MissingParameter", name)
		}
	}
	return nil
}

// xmlReply writes a list as its element repeated.
func xmlReply(status int, root string, content fields.Map) reply {
	var text strings.Builder
	text.WriteString(xml.Header)
	writeXML(&text, root, content)
	return reply{status: status, contentType: "text/xml;charset=UTF-8", body: text.String()}
}

func writeXML(text *strings.Builder, name string, value any) {
	if list, ok := value.([]fields.Map); ok {
		for _, item := range list {
			writeXML(text, name, item)
		}
		return
	}
	if value == nil {
		return
	}
	text.WriteString("<" + name + ">")
	if f, ok := fields.AsMap(value); ok {
		for _, inner := range slices.Sorted(maps.Keys(f)) {
			writeXML(text, inner, f[inner])
		}
	} else {
		// A strings.Builder never fails.
		_ = xml.EscapeText(text, []byte(fields.Text(value)))
	}
	text.WriteString("</" + name + ">")
}
