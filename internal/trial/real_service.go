package trial

import (
	"cmp"
	"slices"

	"github.com/retrydrill/retrydrill/internal/fake"
	"github.com/retrydrill/retrydrill/internal/history"
	"github.com/retrydrill/retrydrill/internal/plan"
)

// realRoutes returns those of the real services. No contract lists them, so they are the clean run's.
func (r *Run) realRoutes() (routes []fake.RouteInfo) {
	clean := r.Known.Clean
	if clean == nil {
		return nil
	}
	for _, request := range clean.Requests {
		if clean.Setting.Contract(request.Destination).Real {
			routes = append(routes, fake.RouteInfo{Name: request.Route, Class: request.Class})
		}
	}
	return routes
}

// admitOnReal refuses a step that needs a fake, if it may select a write to a real service.
func (r *Run) admitOnReal(s plan.Step) error {
	if !s.NeedsFake() {
		return nil
	}
	for i, w := range r.Known.Writes {
		selected := slices.Contains([]int{0, i + 1}, s.Write) && slices.Contains([]string{"", w.Route}, s.Route)
		if selected && r.Contract(w).Real {
			return s.Errorf("%s needs a fake destination, and %s goes to the real service %s", cmp.Or(string(s.Fault), string(s.Hold)), w.Route, w.Destination)
		}
	}
	return nil
}

// Contract returns that of a write's destination.
func (r *Run) Contract(w history.CleanWrite) history.Contract {
	return r.Known.Clean.Setting.Contract(w.Destination)
}
