package redis

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"time"

	"github.com/retrydrill/retrydrill/internal/config"
	"github.com/retrydrill/retrydrill/internal/history"
	"github.com/retrydrill/retrydrill/internal/peer"
	"github.com/retrydrill/retrydrill/internal/process"
	"github.com/retrydrill/retrydrill/internal/wire"
)

const (
	urlVariable = "DRILL_REDIS_URL"
	// imageVariable names the image that stands in where no redis-server is on the path.
	imageVariable = "RETRYDRILL_REDIS_IMAGE"
)

// Protocol is target.redis.
type Protocol struct{}

// Declaration implements peer.Protocol.
func (Protocol) Declaration() config.Protocol {
	return config.Protocol{
		Key: "redis", Place: config.UnderTarget, Title: "Redis", Store: true, Ages: true, Variables: []string{urlVariable},
		Ports:   map[int]string{6379: urlVariable},
		Summary: "Give each trial a fresh Redis, in DRILL_REDIS_URL.",
	}
}

// Open implements peer.Protocol.
func (Protocol) Open(ctx context.Context, run peer.Run) (peer.Server, error) {
	if path, err := exec.LookPath("redis-server"); err == nil {
		return launcher{peer.Program{
			Title: "Redis", Env: map[string]string{"REDIS_SERVER": path},
			Command: `exec "$REDIS_SERVER" --bind 127.0.0.1 --port "$DRILL_PORT" --save '' --appendonly no --dir "$DRILL_STATE_DIR/.."`,
		}}, nil
	}
	image, err := process.FindImage(ctx, cmp.Or(os.Getenv(imageVariable), "redis:7-alpine"), run.Janitor)
	if err != nil {
		return nil, fmt.Errorf("redis: true needs redis-server on the path, or else a container (%s names its image): %w", imageVariable, err)
	}
	return launcher{peer.Program{Title: "Redis", Image: image, Port: 6379}}, nil
}

// launcher starts a server for each trial.
type launcher struct{ program peer.Program }

func (l launcher) NewPeer(ctx context.Context, trial peer.Trial) (peer.Peer, error) {
	started, err := trial.Start(ctx, l.program)
	if err != nil {
		return nil, err
	}
	p, err := New(ctx, started.Address)
	if err != nil {
		return nil, err
	}
	return trialRedis{p, started.Relay, started.Moves}, nil
}

func (l launcher) Close() {
	if l.program.Image != nil {
		l.program.Image.Close()
	}
}

// trialRedis is the relay together with the way past it.
type trialRedis struct {
	*Peer
	direct *wire.Relay
	// moves is set if the server's own clock is moved, so that its keys need not be aged.
	moves bool
}

var _ interface {
	peer.Store
	peer.Expiring
	peer.Direct
} = trialRedis{}

func (r trialRedis) Direct() map[string]string { return variables(r.direct.Addr()) }

func (r trialRedis) Age(by time.Duration) error {
	if r.moves {
		return nil
	}
	return r.Peer.Age(by)
}

func (r trialRedis) Clocks() []history.Clock {
	if r.moves {
		return nil
	}
	return r.Peer.Clocks()
}

func (r trialRedis) Cut(cut bool) {
	r.direct.Cut(cut)
	r.Peer.Cut(cut)
}
