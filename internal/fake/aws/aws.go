// Package aws fakes Amazon's SQS and EC2.
package aws

import (
	"cmp"
	"encoding/xml"
	"maps"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"github.com/retrydrill/retrydrill/internal/fake/provider"
	"github.com/retrydrill/retrydrill/internal/fields"
)

var (
	signedRegion = regexp.MustCompile(`/\d{8}/([^/]+)/[^/]+/aws4_request`)
	// queryEnvelope matches the parameters that route or sign a request, and so say nothing of its content.
	queryEnvelope = regexp.MustCompile(`^(Action|Version|X-Amz-.*|AWSAccessKeyId|Signature.*|Timestamp|Expires|SecurityToken)$`)
)

// regionOf reads the region from the signature, which nothing verifies.
func regionOf(r *provider.Request) string {
	if m := signedRegion.FindStringSubmatch(r.Header.Get("Authorization") + r.Query.Get("X-Amz-Credential")); m != nil {
		return m[1]
	}
	return "us-east-1"
}

// decodeQuery reads the query protocol: a form whose Action names the route and whose names are dotted paths.
func decodeQuery(r *provider.Request) *provider.Refusal {
	values, refused := provider.FormValues(r)
	r.Action, r.Query = values.Get("Action"), nil
	for _, name := range slices.Sorted(maps.Keys(values)) {
		if !queryEnvelope.MatchString(name) {
			r.Fields.PutDotted(name, values.Get(name))
		}
	}
	return refused
}

func requestID(r *provider.Request) string { return uuidOf(r.ID) }

func uuidOf(digits string) string {
	return digits[:8] + "-" + digits[8:12] + "-" + digits[12:16] + "-" + digits[16:20] + "-" + digits[20:32]
}

func addHeaders(r *provider.Request, _ string, header map[string]string) {
	header["X-Amzn-Requestid"] = requestID(r)
}

// asAWSError gives a refusal its code. An action that the service lacks is a 400, not a 404.
func asAWSError(r *provider.Request, f provider.Refusal, codes map[provider.Reason]string) provider.Refusal {
	if f.Reason == provider.Unrouted && r.Action != "" {
		f.Status = http.StatusBadRequest
	}
	f.Code = cmp.Or(f.Code, codes[f.Reason], "InvalidParameterValue")
	return f
}

func require(r *provider.Request, names ...string) *provider.Refusal {
	for _, name := range names {
		if r.Fields.Text(name) == "" {
			return provider.Invalidf("The request must contain the parameter %s.", name).Coded("MissingParameter", name)
		}
	}
	return nil
}

// xmlReply writes a list as its element repeated.
func xmlReply(status int, root string, content fields.Map) provider.Reply {
	var text strings.Builder
	text.WriteString(xml.Header)
	writeXML(&text, root, content)
	return provider.Reply{Status: status, ContentType: "text/xml;charset=UTF-8", Body: text.String()}
}

func writeXML(text *strings.Builder, name string, value any) {
	if list, ok := value.([]fields.Map); ok {
		for _, item := range list {
			writeXML(text, name, item)
		}
		return
	}
	if list, ok := value.([]string); ok {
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
