package fake

import (
	"bytes"
	"compress/gzip"
	"strings"
	"testing"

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
		x := newRig(t, notes).do("POST /notes", sent.body, "Content-Type", sent.contentType).is(history.Committed, 201)
		equal(t, sent.body, fields.JSON(x.Call().Params), sent.params)
	}
}

func TestABodyThatBreaksItsFormatIsRefused(t *testing.T) {
	g := newRig(t, notes)
	g.do("POST /notes", "hello", "Content-Type", "application/json").is(history.Invalid, 400).says("not valid JSON")
	g.do("POST /notes", `[{"a":`).is(history.Invalid, 400).says("not valid JSON")
	g.do("POST /notes", "a=%zz").is(history.Invalid, 400).says("not a valid form")
	for _, form := range []string{"hello", upload("total 5")[:140]} {
		g.do("POST /notes", form, "Content-Type", multipartType).is(history.Invalid, 400).says("not a valid multipart form")
	}
	newRig(t, "zendesk").do("POST /api/v2/tickets", "[]").is(history.Invalid, 400).says("must be a JSON object")
}

func TestAnotherFileUnderTheSameKeyIsAMismatch(t *testing.T) {
	g := newRig(t, notes)
	send := func(content string) ended {
		return g.do("POST /notes", upload(content), "Content-Type", multipartType, keyHeader, "k")
	}
	send("\xfe").is(history.Committed, 201)
	send("\xfe").is(history.Replayed, 201)
	send("\xff").is(history.Mismatched, 422)
	send("").is(history.Mismatched, 422)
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
	g := newRig(t, notes)
	send := func(body, encoding string) ended {
		return g.do("POST /notes", body, "Content-Encoding", encoding, keyHeader, "k")
	}
	packed := gzipped(t, `{"a":1}`)
	equal(t, "the recorded body", send(packed, "gzip").is(history.Committed, 201).has("a", "1").Call().Body, `{"a":1}`)
	send(`{"a":1}`, "identity").is(history.Replayed, 201)
	send(`{"a":1}`, "gzip").is(history.Invalid, 400).says("not gzip")
	send(packed[:len(packed)-4], "gzip").is(history.Invalid, 400).says("gzip body could not be read")
	send(gzipped(t, strings.Repeat("a", maxBody+1)), "gzip").is(history.Invalid, 413).says("1 MiB")
	send(packed, "br").is(history.Invalid, 415).says("Content-Encoding br")
}

// FuzzBody checks that a body is either taken or refused as the sender's fault, and that packing it changes nothing.
func FuzzBody(f *testing.F) {
	for _, sent := range bodies {
		f.Add(sent.contentType, sent.body)
	}
	f.Fuzz(func(t *testing.T, contentType, body string) {
		g := newRig(t, notes)
		plain := g.do("POST /notes", body, "Content-Type", contentType, keyHeader, "k")
		packed := g.do("POST /notes", gzipped(t, body), "Content-Type", contentType, keyHeader, "k", "Content-Encoding", "gzip")
		if plain.Outcome() == history.Committed {
			packed.is(history.Replayed, 201)
			return
		}
		equal(t, "the class of the status", plain.Response().Status/100, 4)
		packed.is(history.Invalid, plain.Response().Status)
	})
}
