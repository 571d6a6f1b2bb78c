package process

import (
	"context"
	"fmt"
	"io"
	"net/netip"

	"github.com/moby/moby/api/types/container"
	"github.com/moby/moby/api/types/network"
	"github.com/testcontainers/testcontainers-go"
)

// Publish runs the image as it is, with one of its ports on loopback, and returns that port's address there.
// The engine may take connections to it before the container does, and then closes them.
func (i *Image) Publish(ctx context.Context, port int, env map[string]string, log io.Writer) (Process, string, error) {
	inside := fmt.Sprintf("%d/tcp", port)
	running, err := i.start(ctx, testcontainers.ContainerRequest{
		Env: env, ExposedPorts: []string{inside},
		HostConfigModifier: func(host *container.HostConfig) {
			host.PortBindings = network.PortMap{network.MustParsePort(inside): {{HostIP: netip.MustParseAddr("127.0.0.1")}}}
			host.LogConfig.Type = "none"
		},
	}, Spec{Stdout: log, Stderr: log})
	if err != nil {
		return nil, "", err
	}
	mapped, err := running.(*contained).MappedPort(ctx, inside)
	if err != nil {
		running.Close()
		return nil, "", fmt.Errorf("finding the container's port: %w", err)
	}
	return running, "127.0.0.1:" + mapped.Port(), nil
}
