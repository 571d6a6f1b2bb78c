package fake_test

import (
	"io"
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/retrydrill/retrydrill/internal/fake/faketest"
)

// FuzzEveryRouteAnswers sends a body and a query to every route of a destination that holds one object.
func FuzzEveryRouteAnswers(f *testing.F) {
	for _, s := range specimens {
		body, _ := io.ReadAll(s.write("k", "hello").Body)
		f.Add(string(body), "")
	}
	for _, odd := range []string{
		"", "null", "a=1&a[b]=2&a[]=3&[=]", "metadata=x&limit=-1&expand[]=&amount=1e9", "metadata[a][b]=1&amount=9223372036854775807&currency=usd",
		"query=metadata['']:''&page[size]=-5&page[after]=x", "query=a&page=9223372036854775807&per_page=100&created[gt]=x",
		"MinCount=1&MaxCount=99999999999&TagSpecification.1=x&Filter.1=x&InstanceId.1.a=b&MaxResults=-1&MaxNumberOfMessages=-1",
		`{"ticket":{"comment":[],"description":"x","tags":{"a":[]},"custom_fields":[1]},"metadata":[],"include":{"a":{}},"Entries":[1],"MessageAttributes":{"a":1}}`,
	} {
		f.Add(odd, odd)
	}
	f.Fuzz(func(t *testing.T, body, query string) {
		for _, name := range slices.Sorted(maps.Keys(specimens)) {
			s := specimens[name]
			g := faketest.New(t, s.destination)
			id := g.Run(s.write("first", "hello")).Effect.ID
			for _, to := range g.Contract.Routes() {
				r := withBody(s.write("", ""), body)
				r.URL.RawQuery = query
				if method, path, ok := strings.Cut(to.Name, " "); ok {
					r.Method, r.URL.Path = method, regexp.MustCompile(`\{\w+\}`).ReplaceAllString(path, id)
				} else if r.Header.Get("X-Amz-Target") != "" {
					r.Header.Set("X-Amz-Target", "AmazonSQS."+to.Name)
				} else {
					r.URL.RawQuery += "&Action=" + url.QueryEscape(to.Name)
				}
				if x := g.Run(r); x.Response().Status < 200 || x.Response().Status >= 500 {
					t.Fatalf("%s %s: %+v", name, to.Name, x.Response())
				}
			}
		}
	})
}
