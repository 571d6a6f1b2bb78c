package target

import (
	"github.com/retrydrill/retrydrill/internal/config"
	"github.com/retrydrill/retrydrill/internal/wire"
)

// ServiceRelays returns the relay in front of each of target.services, by the service's name. One behind the gates has none.
func (s *Site) ServiceRelays() map[string]*wire.Breakable {
	relays := map[string]*wire.Breakable{}
	for _, v := range s.services {
		if v.source.Name != "" && v.relay != nil {
			relays[v.source.Name] = v.relay
		}
	}
	return relays
}

// pastServiceRelays returns the variables that lead straight to the services, where no fault is.
func (s *Site) pastServiceRelays() config.Variables {
	variables := config.Variables{}
	for _, v := range s.services {
		if v.source.Name != "" {
			variables[v.source.Variable()] = v.address
		}
	}
	return variables
}
