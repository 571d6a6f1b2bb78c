package process

import (
	"context"
	"fmt"
	"os"
	"time"

	"github.com/moby/moby/client"
	"github.com/testcontainers/testcontainers-go"
	"github.com/testcontainers/testcontainers-go/log"
)

// runLabel marks a run's containers with its folder.
const runLabel = "retrydrill.run"

// engineTimeout bounds each request to the container engine.
const engineTimeout = time.Minute

// Image is a local image at a container engine.
type Image struct {
	name    string
	workDir string
	engine  *testcontainers.DockerClient
	janitor *Janitor
}

// FindImage connects to the engine and checks that it has the image. Nothing is ever pulled:
// testcontainers would keep trying for a quarter of an hour.
func FindImage(ctx context.Context, name string, janitor *Janitor) (*Image, error) {
	// The janitor does the reaper's job, without another image or a published port.
	if _, set := os.LookupEnv("TESTCONTAINERS_RYUK_DISABLED"); !set {
		os.Setenv("TESTCONTAINERS_RYUK_DISABLED", "true")
	}
	// Under a prefix, testcontainers would rename the image and pull that. This one joins to the name itself, and
	// overrides one in its properties file, as an empty one would not.
	os.Setenv("TESTCONTAINERS_HUB_IMAGE_NAME_PREFIX", ".")
	log.SetDefault(log.NewNoopLogger())
	ctx, cancel := context.WithTimeout(ctx, 15*time.Second)
	defer cancel()
	engine, err := testcontainers.NewDockerClientWithOpts(ctx)
	if err == nil {
		_, err = engine.Ping(ctx, client.PingOptions{})
	}
	if err != nil {
		return nil, fmt.Errorf("the image %s needs a Docker engine, and none answers; start one or set DOCKER_HOST: %w", name, err)
	}
	image, err := engine.ImageInspect(ctx, name)
	if err != nil {
		engine.Close()
		return nil, fmt.Errorf("the Docker engine does not have the image %s; build it, or run \"docker pull %s\": %w", name, name, err)
	}
	janitor.tell('c', 0)
	found := &Image{name: name, engine: engine, janitor: janitor}
	if image.Config != nil {
		found.workDir = image.Config.WorkingDir
	}
	return found, nil
}

// Create makes a container of the image, and starts it if asked to. The caller must Remove it.
func (i *Image) Create(ctx context.Context, request testcontainers.GenericContainerRequest) (testcontainers.Container, error) {
	request.Image, request.Labels = i.name, map[string]string{runLabel: i.janitor.dir}
	// A creation that is cancelled half way would leave a container whose id nobody knows.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), engineTimeout)
	defer cancel()
	created, err := testcontainers.GenericContainer(ctx, request)
	if err != nil {
		Remove(created)
		return nil, fmt.Errorf("making a container of %s: %w", i.name, err)
	}
	return created, nil
}

// Remove kills and removes a container, with its volumes. The janitor takes care of one that resists.
func Remove(container testcontainers.Container) {
	ctx, cancel := context.WithTimeout(context.Background(), engineTimeout)
	defer cancel()
	_ = testcontainers.TerminateContainer(container, testcontainers.StopContext(ctx), testcontainers.StopTimeout(0))
}

// Close ends the connection to the engine.
func (i *Image) Close() { i.engine.Close() }
