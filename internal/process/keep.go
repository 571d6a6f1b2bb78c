package process

import (
	"context"
	"fmt"
	"io"
	"os"

	"github.com/moby/moby/api/types/container"
	"github.com/testcontainers/testcontainers-go"
)

// Keep runs a command in a container that has no network but loopback, and returns the name by which others can join that.
func (i *Image) Keep(ctx context.Context, command []string, variable string, binds []string, log io.Writer) (Process, string, error) {
	running, err := i.start(ctx, testcontainers.ContainerRequest{
		Entrypoint: command,
		ConfigModifier: func(config *container.Config) {
			config.Env, config.User = []string{variable}, fmt.Sprintf("%d:%d", os.Getuid(), os.Getgid())
			config.Healthcheck = &container.HealthConfig{Test: []string{"NONE"}}
		},
		HostConfigModifier: func(host *container.HostConfig) {
			host.NetworkMode, host.Binds, host.LogConfig.Type = "none", binds, "none"
		},
	}, Spec{Stdout: log, Stderr: log})
	if err != nil {
		return nil, "", err
	}
	return running, running.(*contained).GetContainerID(), nil
}

// Join runs the image as it is, in the network of a container.
func (i *Image) Join(ctx context.Context, network string, env map[string]string, log io.Writer) (Process, error) {
	spec := Spec{Network: network, Stdout: log, Stderr: log}
	return i.start(ctx, testcontainers.ContainerRequest{Env: env, HostConfigModifier: func(host *container.HostConfig) {
		host.NetworkMode, host.LogConfig.Type = networkOf(spec), "none"
	}}, spec)
}
