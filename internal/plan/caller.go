package plan

import "errors"

// Loss is a way in which a caller gets no reply to its delivery.
type Loss string

// The losses.
const (
	Reply      Loss = "reply"      // the worker answers, and the caller drops the connection without reading that
	Connection Loss = "connection" // the caller hangs up as soon as its request is sent
)

// checkCaller refuses a lost reply or a race where there can be none.
func (s Step) checkCaller(nested bool) error {
	switch {
	case s.Enqueue && (s.Deliver == "" || s.Lose != "" || s.With != nil), s.With != nil && s.With.Enqueue:
		return errors.New("enqueue belongs to a deliver step that has neither lose nor with")
	case s.Lose == "" && s.With == nil:
	case s.Deliver == "":
		return errors.New("lose and with belong to a deliver step")
	case s.With == nil:
	case nested:
		return errors.New("with cannot stand under then; the hold makes the deliveries overlap")
	case s.With.Deliver == "" || s.With.With != nil:
		return errors.New("with takes one further delivery, such as with: {deliver: b}")
	case s.Lose != "" || s.With.Lose != "":
		return errors.New("deliveries that race cannot lose their replies")
	}
	return nil
}
