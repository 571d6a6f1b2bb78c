package process

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"

	"github.com/moby/moby/api/pkg/stdcopy"
	"github.com/moby/moby/api/types/container"
	"github.com/moby/moby/client"
	"github.com/testcontainers/testcontainers-go"
)

// Containers runs commands in containers of an image.
type Containers struct {
	Image *Image
	// Dir is the working folder, read-only, for an image that names none.
	Dir string
}

type contained struct {
	testcontainers.Container
	engine  *testcontainers.DockerClient
	streams client.HijackedResponse
	stdin   io.WriteCloser
	exited  chan struct{}
	exit    Exit
	paused  atomic.Bool
	closing sync.Once
}

// plainWords matches a command that needs no shell, which an image made from scratch does not have.
var plainWords = regexp.MustCompile(`^[\w./-]+( +[\w./:=,@+-]+)*$`)

// Start implements Runtime.
func (c *Containers) Start(ctx context.Context, spec Spec) (Process, error) {
	return c.Image.start(ctx, c.request(spec), spec)
}

// start runs a container. Of the spec, it uses the streams.
func (i *Image) start(ctx context.Context, request testcontainers.ContainerRequest, spec Spec) (Process, error) {
	created, err := i.Create(ctx, testcontainers.GenericContainerRequest{ContainerRequest: request})
	if err != nil {
		return nil, err
	}
	p := &contained{Container: created, engine: i.engine, exited: make(chan struct{})}
	attached, err := p.engine.ContainerAttach(ctx, p.GetContainerID(),
		client.ContainerAttachOptions{Stream: true, Stdin: spec.Interactive, Stdout: true, Stderr: true})
	if err != nil {
		Remove(created)
		return nil, fmt.Errorf("attaching to a container: %w", err)
	}
	p.streams = attached.HijackedResponse
	if spec.Interactive {
		p.stdin = p.streams.Conn
	}
	if _, err := p.engine.ContainerStart(ctx, p.GetContainerID(), client.ContainerStartOptions{}); err != nil {
		p.streams.Close()
		Remove(created)
		return nil, fmt.Errorf("starting %q in a container: %w", cmp.Or(spec.Command, i.name), err)
	}
	go p.follow(spec)
	return p, nil
}

func (c *Containers) request(spec Spec) testcontainers.ContainerRequest {
	command := shell(spec.Command)
	if words := strings.TrimSpace(spec.Command); plainWords.MatchString(words) && !isBuiltin(words) {
		command = strings.Fields(words)
	}
	var binds []string
	for _, dir := range spec.Mounts {
		binds = append(binds, dir+":"+dir)
	}
	workDir := c.Image.workDir
	if workDir == "" {
		workDir, binds = c.Dir, append(binds, c.Dir+":"+c.Dir+":ro")
	}
	return testcontainers.ContainerRequest{
		Entrypoint: command,
		ConfigModifier: func(config *container.Config) {
			config.Env = append([]string{"TINI_KILL_PROCESS_GROUP=1"}, spec.Env...)
			config.WorkingDir, config.OpenStdin = workDir, spec.Interactive
			if os.Getuid() != 0 { // or it would leave files in the state folder that we cannot remove
				config.User = fmt.Sprintf("%d:%d", os.Getuid(), os.Getgid())
			}
		},
		HostConfigModifier: func(host *container.HostConfig) {
			// As process 1, a program without a handler would ignore SIGTERM.
			host.NetworkMode, host.Binds, host.Init = networkOf(spec), binds, new(true)
			host.LogConfig.Type = "none" // the attached streams are the log; a flood must not fill the disk
		},
	}
}

func networkOf(spec Spec) container.NetworkMode {
	if spec.Network == "" {
		return "host"
	}
	return container.NetworkMode("container:" + spec.Network)
}

func isBuiltin(command string) bool {
	word, _, _ := strings.Cut(command, " ")
	return word == "exec" || word == "exit" || word == "."
}

func (p *contained) follow(spec Spec) {
	defer close(p.exited)
	_, _ = stdcopy.StdCopy(spec.Stdout, spec.Stderr, p.streams.Reader) // ends with the container
	ctx, cancel := context.WithTimeout(context.Background(), engineTimeout)
	defer cancel()
	waiting := p.engine.ContainerWait(ctx, p.GetContainerID(), client.ContainerWaitOptions{})
	select {
	case ended := <-waiting.Result:
		p.exit.Code = int(ended.StatusCode)
	case err := <-waiting.Error:
		fmt.Fprintln(spec.Stderr, "retrydrill lost track of the container:", err)
		p.exit.Signal = syscall.SIGKILL
	}
}

func (p *contained) Signal(signal syscall.Signal) (err error) {
	ctx, cancel := context.WithTimeout(context.Background(), engineTimeout)
	defer cancel()
	id := p.GetContainerID()
	switch {
	case !p.Look().Alive():
	case signal == syscall.SIGSTOP:
		if !p.paused.Swap(true) {
			_, err = p.engine.ContainerPause(ctx, id, client.ContainerPauseOptions{})
		}
	case signal == syscall.SIGCONT:
		if p.paused.Swap(false) {
			_, err = p.engine.ContainerUnpause(ctx, id, client.ContainerUnpauseOptions{})
		}
	default:
		_, err = p.engine.ContainerKill(ctx, id, client.ContainerKillOptions{Signal: strconv.Itoa(int(signal))})
	}
	if err == nil {
		return nil
	}
	if state, stateErr := p.State(ctx); stateErr != nil || state.Running {
		return fmt.Errorf("signalling a container: %w", err)
	}
	return nil // it had just ended by itself
}

func (*contained) Flush() {}

func (p *contained) Exited() <-chan struct{} { return p.exited }
func (p *contained) Exit() Exit              { return p.exit }
func (p *contained) Stdin() io.WriteCloser   { return p.stdin }

func (p *contained) Look() Look {
	select {
	case <-p.exited:
		return Look{}
	default:
		return Look{Activity: Opaque}
	}
}

func (p *contained) Close() {
	p.closing.Do(func() {
		_ = p.Signal(syscall.SIGKILL) // Remove forces it anyway
		Remove(p.Container)
		p.streams.Close()
		<-p.exited
	})
}
