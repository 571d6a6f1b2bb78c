package config

import (
	"time"

	"github.com/retrydrill/retrydrill/internal/yamlfile"
)

// Timeouts bound every wait.
type Timeouts struct {
	Action yamlfile.Duration `yaml:"action"`
	Ready  yamlfile.Duration `yaml:"ready"`
	Settle yamlfile.Duration `yaml:"settle"`
	Watch  yamlfile.Duration `yaml:"watch"`
	Hang   yamlfile.Duration `yaml:"hang"`
}

// Timers is how much of the target's time a trial gives a timer inside a process to run out.
const Timers = 2 * time.Minute

const second = yamlfile.Duration(time.Second)

var defaultTimeouts = Timeouts{Action: 30 * second, Ready: 20 * second, Settle: 20 * second, Watch: second, Hang: yamlfile.Duration(Timers)}

// Delay is how long a fault lasts that must be waited out in real time.
func (t Timeouts) Delay() time.Duration {
	if t.Hang == defaultTimeouts.Hang {
		return 6 * time.Second
	}
	return time.Duration(t.Hang)
}

// StatesWatch reports whether the config vouches that no retry comes later than Watch.
func (t Timeouts) StatesWatch() bool { return t.Watch != defaultTimeouts.Watch }
