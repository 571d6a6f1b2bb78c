package plan

import (
	"errors"
	"fmt"
)

// BreaksService reports whether the step closes or drops the connections to a service.
func (s Step) BreaksService() bool { return s.Do == CloseService || s.Do == DropService }

func (s Step) checkService() error {
	switch {
	case s.BreaksService() && s.Service == "":
		return fmt.Errorf("%s needs service, a name under target.services", s.Do)
	case !s.BreaksService() && s.Service != "":
		return errors.New("service belongs to close-service or drop-service")
	}
	return nil
}
