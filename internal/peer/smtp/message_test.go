package smtp

import (
	"fmt"
	"maps"
	"strings"
	"testing"
)

// invoice is one mail, with what differs between two sendings of it.
func invoice(sending int) string {
	return strings.ReplaceAll(fmt.Sprintf(`Message-ID: <%[1]d@shop.test>
Date: Mon, %[1]d Jan 2024 00:00:00 +0000
DKIM-Signature: b=%[1]d
To: ann%[1]d@shop.test
X-Order: op-1
Subject: =?utf-8?B?UmXDp3UgT3JkZXIt?=
 =?iso-8859-1?Q?abc=E9?=
Content-Type: multipart/mixed; boundary=outer%[1]d

--outer%[1]d
Content-Type: multipart/alternative; boundary=inner%[1]d

--inner%[1]d
Content-Type: text/plain; charset=windows-1252
Content-Transfer-Encoding: quoted-printable

Order-=
abc: 45.20 =80
--inner%[1]d
Content-Type: text/html; charset=no-such-set
Content-Transfer-Encoding: base64

PGI+T3JkZXIt
YWJjPC9iPg==
--inner%[1]d--
--outer%[1]d
Content-Type: text/plain
Content-Disposition: attachment; filename*=utf-8''re%%C3%%A7u.txt

4520
--outer%[1]d
Content-Type: image/png
Content-Transfer-Encoding: base64

/w==
--outer%[1]d--
`, sending), "\n", "\r\n")
}

func TestTwoSendingsOfAMailHaveTheSameDecodedParameters(t *testing.T) {
	want := map[string]string{
		"subject": "Reçu Order-abcé", "x-order": "op-1", "body": "Order-abc: 45.20 €", "html": "<b>Order-abc</b>",
		"attachments.0.filename": "reçu.txt", "attachments.0.content": "4520",
		"attachments.1.filename": "", "attachments.1.content": "sha256:a8100ae6aa1940d0b663bb31cd466142ebbdbd5187131b92d93818987832eb89",
	}
	for _, sending := range []int{1, 2} {
		c, err := readMessage([]byte(invoice(sending)))
		must(t, err)
		if !maps.Equal(c.params, want) || c.id != fmt.Sprint(sending, "@shop.test") {
			t.Errorf("sending %d has the id %q and %q", sending, c.id, c.params)
		}
	}
}

func TestAMailNeedsNeitherHeaderNorBody(t *testing.T) {
	for text, body := range map[string]string{
		"": "", "Subject: only\r\n": "", "\r\nonly a body\r\n": "only a body", "Subject: bare\n\nline feeds\r\n": "line feeds",
		"Your total: 45\r\n": "Your total: 45", "Subject: a\r\n b\r\nHello,\r\n\r\nAnn\r\n": "Hello,\n\nAnn", "  To: indented\r\n": "To: indented",
	} {
		if c, err := readMessage([]byte(text)); err != nil || c.params["body"] != body {
			t.Errorf("%q gave %+v, %v", text, c, err)
		}
	}
}

func TestASecondBodyIsAFurtherPart(t *testing.T) {
	c, err := readMessage([]byte("Content-Type: multipart/mixed; boundary=b\r\n\r\n" + strings.Repeat("--b\r\n\r\nthanks\r\n", 2) + "--b--\r\n"))
	must(t, err)
	if c.params["body"] != "thanks" || c.params["attachments.0.content"] != "thanks" {
		t.Errorf("the parameters are %q", c.params)
	}
}

func FuzzMessage(f *testing.F) {
	f.Add(invoice(1))
	f.Add("no header\r\n")
	f.Fuzz(func(t *testing.T, text string) {
		if _, err := readMessage([]byte(text)); err != nil && strings.ContainsAny(malformed(err).Message, "\r\n") {
			t.Errorf("the refusal has several lines: %q", malformed(err).Message)
		}
	})
}
