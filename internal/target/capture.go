package target

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/retrydrill/retrydrill/internal/config"
)

// value is what a capture found. Its text is empty if that is nothing.
type value struct {
	text     string
	isNumber bool
}

// Capture keeps in an operation's session what an action takes from its reply. The error names a capture that found nothing.
func (s *Site) Capture(action *config.Action, operation config.Variables, reply Reply) error {
	values, err := s.take(action, operation, reply)
	s.sessions.of(operation).remember(values)
	return err
}

// CaptureFromDelivery returns what deliver takes from a reply. The session does not keep that, as each delivery may
// give other values. The error names a capture that found nothing.
func (s *Site) CaptureFromDelivery(operation config.Variables, reply Reply) (config.Variables, error) {
	return s.take(s.target.config.Target.Deliver, operation, reply)
}

func (s *Site) take(action *config.Action, operation config.Variables, reply Reply) (values config.Variables, err error) {
	session, values := s.sessions.of(operation), config.Variables{}
	for _, c := range action.Captures { // all of them, so that the reply can be shown without its credentials
		found := session.find(c, reply)
		if found.text == "" {
			err = cmp.Or(err, fmt.Errorf("the capture %s found nothing %s", c.Name, place(c)))
			continue
		}
		if s.target.config.Target.IsCredential(c) {
			session.hide(found.text)
		}
		session.noteType(c.Variable(), found)
		values[c.Variable()] = found.text
	}
	return values, err
}

func (s *session) find(c config.Capture, reply Reply) value {
	text := reply.Output
	switch {
	case c.Path != "":
		return atPath(reply.Output, c.Path)
	case c.Header != "":
		text = strings.Join(reply.header.Values(c.Header), ", ")
	case c.Cookie != "":
		text = s.cookie(c.Cookie, reply)
	}
	if c.Pattern == nil {
		return value{text: text}
	}
	match := c.Pattern.FindStringSubmatch(text)
	if match == nil {
		return value{}
	}
	return value{text: match[min(1, len(match)-1)]}
}

// atPath looks in the output as a whole or, if there is more than JSON in it, in its last object that has the path.
func atPath(output, path string) value {
	if !gjson.Valid(output) {
		output = lastObject(output, path)
	}
	found := gjson.Get(output, path)
	if found.Type == gjson.Number {
		return value{text: found.Raw, isNumber: true}
	}
	return value{text: found.String()}
}

func place(c config.Capture) string {
	where := "in the reply's text"
	switch {
	case c.Path != "":
		return fmt.Sprintf("at the path %s of the reply's JSON", c.Path)
	case c.Header != "":
		where = "in the header " + c.Header
	case c.Cookie != "":
		where = "in the cookie " + c.Cookie
	}
	if c.Pattern != nil {
		return fmt.Sprintf("like %s %s", c.Pattern, where)
	}
	return where
}

// Shown returns the whole reply for people: how it ended, its headers and its text.
func (r Reply) Shown() string {
	lines := []string{r.How}
	for _, name := range slices.Sorted(maps.Keys(r.header)) {
		for _, text := range r.header[name] {
			lines = append(lines, name+": "+text)
		}
	}
	return strings.Join(append(lines, cmp.Or(strings.TrimSpace(r.Output), "(no output)")), "\n")
}
