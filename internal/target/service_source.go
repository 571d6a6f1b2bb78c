package target

import (
	"cmp"
	"context"
	"fmt"

	"github.com/retrydrill/retrydrill/internal/config"
	"github.com/retrydrill/retrydrill/internal/process"
)

// serviceSource is what each trial makes a service from.
type serviceSource struct {
	config.Service
	// title is set for a protocol's server, which has no Name.
	title string
	// runtime runs its command, or else it has an image.
	runtime process.Runtime
	image   *process.Image
}

func (s serviceSource) String() string {
	if s.title != "" {
		return s.title
	}
	return fmt.Sprintf("the service %s (%s)", s.Name, cmp.Or(s.Start, s.Image, s.URL.Address))
}

func (s serviceSource) close() {
	if s.image != nil {
		s.image.Close()
	}
}

func (t *Target) findServices(ctx context.Context) error {
	for _, service := range t.config.Target.Services {
		source := serviceSource{Service: service, runtime: t.runtime}
		if service.Image != "" {
			var err error
			if source.image, err = process.FindImage(ctx, service.Image, t.janitor); err != nil {
				return fmt.Errorf("the service %s: %w", service.Name, err)
			}
		}
		t.services = append(t.services, source)
	}
	return nil
}
