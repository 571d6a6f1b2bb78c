package trial

import (
	"sync"
	"time"

	"github.com/retrydrill/retrydrill/internal/history"
	"github.com/retrydrill/retrydrill/internal/plan"
	"github.com/retrydrill/retrydrill/internal/rest"
	"github.com/retrydrill/retrydrill/internal/wire"
	"github.com/retrydrill/retrydrill/internal/yamlfile"
)

// ServiceUse says when a service's connections carried data in the clean runs.
type ServiceUse struct {
	// InOperation is set if they did after the delivery began, and AfterWrite if they did after its last write arrived.
	InOperation, AfterWrite bool
}

// serviceUses has what the clean runs agree on, by the service's name. They may run at the same time.
type serviceUses struct {
	mu     sync.Mutex
	byName map[string]ServiceUse
}

func (u *serviceUses) add(name string, use ServiceUse) {
	u.mu.Lock()
	defer u.mu.Unlock()
	if u.byName == nil {
		u.byName = map[string]ServiceUse{}
	}
	if earlier, seen := u.byName[name]; seen {
		use = ServiceUse{use.InOperation && earlier.InOperation, use.AfterWrite && earlier.AfterWrite}
	}
	u.byName[name] = use
}

// ServiceUse returns how the clean runs used one of target.services.
func (r *Run) ServiceUse(name string) ServiceUse {
	r.services.mu.Lock()
	defer r.services.mu.Unlock()
	return r.services.byName[name]
}

// serviceFault is a step that broke a service's connections.
type serviceFault struct {
	plan.Step
	*wire.Breakage
}

func (r *Run) admitService(s plan.Step) error {
	if !s.BreaksService() {
		return nil
	}
	var names []string
	for _, service := range r.Config.Target.Services {
		if service.Name == s.Service && service.Gated() {
			return s.Errorf("the service %s has a protocol, so its requests get faults one by one; use inject in place of %s", s.Service, s.Do)
		}
		if service.Name == s.Service {
			return nil
		}
		names = append(names, service.Name)
	}
	if len(names) == 0 {
		return s.Errorf("%s needs a service under target.services in the config", s.Do)
	}
	return s.Errorf("target.services has no %q; did you mean %q?", s.Service, yamlfile.Nearest(s.Service, names))
}

func (d *driver) breakService(s plan.Step) {
	relay, fault := d.site.ServiceRelays()[s.Service], serviceFault{Step: s}
	if s.Do == plan.CloseService {
		d.record.Mark(history.StoreFault, "", "the connections to the service %s are closed", s.Service)
		fault.Breakage = relay.CloseConnections()
	} else {
		d.record.Mark(history.StoreFault, "", "the connections to the service %s are silently dropped", s.Service)
		// A client without a timeout must get its error before its action counts as hung.
		fault.Breakage = relay.DropConnections(min(d.limits.Delay, d.limits.Action/2))
	}
	d.surroundings.serviceFaults = append(d.surroundings.serviceFaults, fault)
	d.record.Progress()
}

// restoreServices closes the connections that are still broken. A fault that nobody felt has missed its moment.
func (d *driver) restoreServices() {
	for _, fault := range d.surroundings.serviceFaults {
		if !fault.End() {
			d.record.Mark(history.Missed, "", "The fault (%s) was never felt: the target did not use the service %s after it.", fault.Do, fault.Service)
		}
		d.record.Progress()
	}
	d.surroundings.serviceFaults = nil
}

// learnServiceUse notes when a clean run used each service, so that scenarios can skip a fault that would not be felt.
func (d *driver) learnServiceUse() {
	if !d.clean || len(d.config.Target.Services) == 0 {
		return
	}
	if d.alive() { // a consumer acknowledges its job after the write, and so after the operation seems complete
		d.watch.while(func(waited rest.Span) bool { return !d.limits.Watched(waited) })
	}
	var delivered, written, now history.Moment
	d.record.Write(func(h *history.History, at history.Moment) {
		now = at
		if len(h.Deliveries) > 0 {
			delivered = h.Deliveries[0].Began
		}
		for _, r := range h.Requests {
			if r.Class == history.Write && (len(h.Webhooks) == 0 || !written.Happened() || r.Arrived.Before(h.Webhooks[0].Sent)) {
				written = r.Arrived
			}
		}
	})
	if !delivered.Happened() {
		return
	}
	for name, relay := range d.site.ServiceRelays() {
		lastData := now.Ms - float64(time.Since(relay.LastData()).Microseconds())/1000
		d.run.services.add(name, ServiceUse{InOperation: lastData > delivered.Ms, AfterWrite: written.Happened() && lastData > written.Ms})
	}
}
