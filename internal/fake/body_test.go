package fake_test

import (
	"bytes"
	"compress/gzip"
	"strings"
	"testing"

	"github.com/retrydrill/retrydrill/internal/fake/faketest"
	"github.com/retrydrill/retrydrill/internal/fields"
	"github.com/retrydrill/retrydrill/internal/history"
)

const (
	notes         = "routes: [{create: POST /notes, effect: note}]"
	formType      = "application/x-www-form-urlencoded"
	multipartType = "multipart/form-data; boundary=b"
)

// upload is a multipart form with a title, and a file named scan for each content.
func upload(contents ...string) string {
	form := "--b\r\nContent-Disposition: form-data; name=\"title\"\r\n\r\nbill\r\n"
	for _, content := range contents {
		form += "--b\r\nContent-Disposition: form-data; name=\"scan\"; filename=\"a.pdf\"\r\n\r\n" + content + "\r\n"
	}
	return form + "--b--\r\n"
}

var bodies = []struct{ contentType, body, params string }{
	{"", "", `{}`},
	{"application/json", `null`, `{}`},
	{formType, `{"a":{"b":1}}`, `{"a.b":"1"}`},
	{"text/plain", `{"a":1}`, `{"a":"1"}`},
	{"text/plain", "a=x y&b[c]=2", `{"a":"x y","b.c":"2"}`},
	{formType, `[{"a":1},2]`, `{"body.0.a":"1","body.1":"2"}`},
	{"application/json", `"hi"`, `{"body":"hi"}`},
	{formType, "Backup done, 100% = all\n", `{"body":"Backup done, 100% = all\n"}`},
	{formType, "[alert] disk full", `{"body":"[alert] disk full"}`},
	{formType, `<a b="c"/>`, `{"body":"<a b=\"c\"/>"}`},
	{"text/plain", "disk=90% full", `{"body":"disk=90% full"}`},
	{"text/plain", "42", `{"body":"42"}`},
	{"application/x-ndjson", "{}\n{}\n", `{"body":"{}\n{}\n"}`},
	{"image/png", "\x89PNG op-1", `{"body":"\"\\x89PNG op-1\""}`},
	{multipartType, upload("total 5"), `{"scan.content":"total 5","scan.filename":"a.pdf","title":"bill"}`},
	{multipartType, upload("", "b"), `{"scan.0.content":"","scan.0.filename":"a.pdf","scan.1.content":"b","scan.1.filename":"a.pdf","title":"bill"}`},
}

func TestAnyBodyGivesParameters(t *testing.T) {
	for _, sent := range bodies {
		x := faketest.New(t, notes).Do("POST /notes", sent.body, "Content-Type", sent.contentType).Is(history.Committed, 201)
		faketest.Equal(t, sent.body, fields.JSON(x.Call().Params), sent.params)
	}
}

func TestABodyThatBreaksItsFormatIsRefused(t *testing.T) {
	g := faketest.New(t, notes)
	g.Do("POST /notes", "hello", "Content-Type", "application/json").Is(history.Invalid, 400).Says("not valid JSON")
	g.Do("POST /notes", `[{"a":`).Is(history.Invalid, 400).Says("not valid JSON")
	g.Do("POST /notes", "a=%zz").Is(history.Invalid, 400).Says("not a valid form")
	for _, form := range []string{"hello", upload("total 5")[:140]} {
		g.Do("POST /notes", form, "Content-Type", multipartType).Is(history.Invalid, 400).Says("not a valid multipart form")
	}
	faketest.New(t, "zendesk").Do("POST /api/v2/tickets", "[]").Is(history.Invalid, 400).Says("must be a JSON object")
}

func TestAnotherFileUnderTheSameKeyIsAMismatch(t *testing.T) {
	g := faketest.New(t, notes)
	send := func(content string) faketest.Exchange {
		return g.Do("POST /notes", upload(content), "Content-Type", multipartType, faketest.KeyHeader, "k")
	}
	send("\xfe").Is(history.Committed, 201)
	send("\xfe").Is(history.Replayed, 201)
	send("\xff").Is(history.Mismatched, 422)
	send("").Is(history.Mismatched, 422)
}

func gzipped(t testing.TB, content string) string {
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	if _, err := w.Write([]byte(content)); err != nil || w.Close() != nil {
		t.Fatal("the content could not be packed", err)
	}
	return packed.String()
}

func TestAGzipBodyIsRead(t *testing.T) {
	g := faketest.New(t, notes)
	send := func(body, encoding string) faketest.Exchange {
		return g.Do("POST /notes", body, "Content-Encoding", encoding, faketest.KeyHeader, "k")
	}
	packed := gzipped(t, `{"a":1}`)
	faketest.Equal(t, "the recorded body", send(packed, "gzip").Is(history.Committed, 201).Has("a", "1").Call().Body, `{"a":1}`)
	send(`{"a":1}`, "identity").Is(history.Replayed, 201)
	send(`{"a":1}`, "gzip").Is(history.Invalid, 400).Says("not gzip")
	send(packed[:len(packed)-4], "gzip").Is(history.Invalid, 400).Says("gzip body could not be read")
	send(gzipped(t, strings.Repeat("a", 1<<20+1)), "gzip").Is(history.Invalid, 413).Says("1 MiB")
	send(packed, "br").Is(history.Invalid, 415).Says("Content-Encoding br")
}

// FuzzBody checks that a body is either taken or refused as the sender's fault, and that packing it changes nothing.
func FuzzBody(f *testing.F) {
	for _, sent := range bodies {
		f.Add(sent.contentType, sent.body)
	}
	f.Fuzz(func(t *testing.T, contentType, body string) {
		g := faketest.New(t, notes)
		plain := g.Do("POST /notes", body, "Content-Type", contentType, faketest.KeyHeader, "k")
		packed := g.Do("POST /notes", gzipped(t, body), "Content-Type", contentType, faketest.KeyHeader, "k", "Content-Encoding", "gzip")
		if plain.Outcome() == history.Committed {
			packed.Is(history.Replayed, 201)
			return
		}
		faketest.Equal(t, "the class of the status", plain.Response().Status/100, 4)
		packed.Is(history.Invalid, plain.Response().Status)
	})
}
