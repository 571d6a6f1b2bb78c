package smtp

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"io"
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/emersion/go-message"
	_ "github.com/emersion/go-message/charset" // lets it decode more than UTF-8
	"github.com/emersion/go-message/mail"

	"github.com/retrydrill/retrydrill/internal/history"
)

const maxParts = 200

// content is a mail with its encodings undone.
type content struct {
	// id is the Message-ID without its brackets.
	id string
	// key is the value of keyHeader.
	key    string
	header map[string]string
	// params leave out what differs between two sendings of one mail: Message-ID, Date, boundaries and signatures.
	// They leave out To and Cc too, which a sender may rewrite when it resends to some recipients.
	params map[string]string
	// shown has the parts as a report shows them.
	shown       []string
	attachments int
}

// readMessage decodes a mail. Text in a character set that is not known stays as it came.
func readMessage(raw []byte) (*content, error) {
	whole, err := message.Read(bytes.NewReader(withEndOfHeader(raw)))
	if err != nil && !message.IsUnknownCharset(err) {
		return nil, err
	}
	c := &content{header: map[string]string{}, params: map[string]string{}}
	c.readHeader(whole.Header)
	parts := 0
	return c, whole.Walk(func(_ []int, part *message.Entity, err error) error {
		parts++
		switch {
		case err != nil && !message.IsUnknownCharset(err):
			return err
		case parts > maxParts:
			return fmt.Errorf("it has more than %d parts", maxParts)
		}
		return c.readPart(part)
	})
}

// headerField matches the first line of a field.
var headerField = regexp.MustCompile(`^[!-9;-~]+[ \t]*:`)

// withEndOfHeader starts the body at the first line that cannot be part of the header, as mail servers do.
// smtplib's sendmail and Go's SendMail send any text as it is.
func withEndOfHeader(raw []byte) []byte {
	end := 0
	for line := range bytes.Lines(raw) {
		if string(line) == "\r\n" || string(line) == "\n" {
			break
		}
		continues := end > 0 && (line[0] == ' ' || line[0] == '\t')
		if !continues && !headerField.Match(line) {
			return slices.Concat(raw[:end], []byte("\r\n"), raw[end:])
		}
		end += len(line)
	}
	return raw
}

func (c *content) readHeader(header message.Header) {
	values := map[string][]string{}
	for fields := header.Fields(); fields.Next(); {
		text, _ := fields.Text() // it is the raw value if that cannot be decoded
		values[fields.Key()] = append(values[fields.Key()], text)
	}
	for name, all := range values {
		c.header[name] = strings.Join(all, ", ")
		if lowered := strings.ToLower(name); lowered == "subject" || lowered == "reply-to" || strings.HasPrefix(lowered, "x-") {
			c.params[lowered] = c.header[name]
		}
	}
	c.key = strings.TrimSpace(header.Get(keyHeader))
	c.id = strings.Trim(header.Get("Message-Id"), "<> \t")
}

func (c *content) readPart(part *message.Entity) error {
	kind, _, _ := part.Header.ContentType() // it is text/plain if none is given
	if strings.HasPrefix(kind, "multipart/") {
		return nil
	}
	data, err := io.ReadAll(part.Body)
	if err != nil {
		return fmt.Errorf("reading its %s part: %w", kind, err)
	}
	text := strings.TrimSpace(strings.ReplaceAll(string(data), "\r\n", "\n"))
	filename, _ := (&mail.AttachmentHeader{Header: part.Header}).Filename()
	field := map[string]string{"text/plain": "body", "text/html": "html"}[kind]
	// A second text of the same type is a further part, so that a body which is attached again shows.
	if field != "" && filename == "" && c.params[field] == "" {
		c.params[field] = text
		c.shown = append(c.shown, text)
		return nil
	}
	if !utf8.Valid(data) {
		text = fmt.Sprintf("sha256:%x", sha256.Sum256(data))
	}
	name := fmt.Sprintf("attachments.%d.", c.attachments)
	c.attachments++
	c.params[name+"filename"], c.params[name+"content"] = filename, text
	if field == "" || filename != "" {
		text = fmt.Sprintf("[attachment %q, %s, %d bytes]", filename, kind, len(data))
	}
	c.shown = append(c.shown, text)
	return nil
}

// describe adds the content to the envelope's call. The body is stored decoded, so that secrets in it are found.
func (c *content) describe(call *history.Call) {
	call.Header, call.Body = c.header, strings.Join(c.shown, "\n\n")
	call.Key = c.key
	maps.Copy(call.Params, c.params)
}
