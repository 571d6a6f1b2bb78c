package target

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"

	"github.com/retrydrill/retrydrill/internal/config"
	"github.com/retrydrill/retrydrill/internal/process"
)

// RedisImageVariable names the image that stands in where no redis-server is on the path.
const RedisImageVariable = "RETRYDRILL_REDIS_IMAGE"

// serviceSource is what each trial makes a service from.
type serviceSource struct {
	config.Service
	isRedis bool
	// runtime runs its command, or else it has an image.
	runtime process.Runtime
	image   *process.Image
}

func (s serviceSource) String() string {
	if s.isRedis {
		return "Redis"
	}
	return fmt.Sprintf("the service %s (%s)", s.Name, cmp.Or(s.Start, s.Image))
}

func (s serviceSource) close() {
	if s.image != nil {
		s.image.Close()
	}
}

func (t *Target) findServices(ctx context.Context, local *process.Local) error {
	if t.config.Target.Redis {
		source, err := t.findRedis(ctx, local)
		if err != nil {
			return err
		}
		t.services = append(t.services, source)
	}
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

func (t *Target) findRedis(ctx context.Context, local *process.Local) (source serviceSource, err error) {
	source.isRedis, source.Name = true, "redis"
	if program, err := exec.LookPath("redis-server"); err == nil {
		source.runtime, source.Env = local, map[string]string{"REDIS_SERVER": program}
		source.Start = `exec "$REDIS_SERVER" --bind 127.0.0.1 --port "$DRILL_PORT" --save '' --appendonly no --dir "$DRILL_STATE_DIR/.."`
		return source, nil
	}
	source.Port = 6379
	if source.image, err = process.FindImage(ctx, cmp.Or(os.Getenv(RedisImageVariable), "redis:7-alpine"), t.janitor); err != nil {
		return source, fmt.Errorf("redis: true needs redis-server on the path, or else a container (%s names its image): %w", RedisImageVariable, err)
	}
	return source, nil
}
