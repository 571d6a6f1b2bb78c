package redis

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/retrydrill/retrydrill/internal/history"
)

// serverClock is the server's own time of day, which stays real while its keys age. It notes whether the target relies on it.
type serverClock struct {
	mu     sync.Mutex
	behind bool
	// use is the first way in which the target relied on it.
	use string
	// fieldTTL is the first command with which it gave a TTL to a field of a hash. Those do not age.
	fieldTTL string
}

func (s *serverClock) fallBehind() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.behind = true
}

func (s *serverClock) see(c command) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.fieldTTL == "" && c.expiresField() {
		s.fieldTTL = c.name
	}
	switch {
	case s.use != "":
	case c.readsTime():
		s.use = "the target reads it with " + c.name
	case s.behind && c.setsDeadline(): // one that was set before the first jump ages like any TTL
		s.use = "after a jump, the target gave " + c.name + " a time of day"
	}
}

var callsTime = regexp.MustCompile(`(?i)\bp?call\s*\(\s*['"]time['"]`)

// readsTime reports whether a command asks for the time or for how long a stream's entry has been idle, or has a script that asks.
func (c command) readsTime() bool {
	switch c.name {
	case "TIME":
		return true
	case "XCLAIM", "XAUTOCLAIM":
		return len(c.words) > 3 && c.words[3] != "0" // the least idle time
	case "XPENDING":
		return len(c.words) > 2 // the short form only counts
	case "EVAL", "EVAL_RO", "SCRIPT", "FUNCTION":
		return slices.ContainsFunc(c.words, callsTime.MatchString)
	}
	return false
}

// setsDeadline reports whether a command has a key expire at a time of day.
func (c command) setsDeadline() bool {
	if c.name == "SET" || c.name == "GETEX" {
		return slices.ContainsFunc(c.words, func(w string) bool { return strings.EqualFold(w, "EXAT") || strings.EqualFold(w, "PXAT") })
	}
	return strings.HasSuffix(c.name, "EXPIREAT")
}

var (
	expiryOption     = regexp.MustCompile(`(?i)^[EP]X(AT)?$`)
	callsFieldExpiry = regexp.MustCompile(`(?i)\bp?call\s*\(\s*['"]h(p?expire(at)?|[sg]etex)['"]`)
)

// expiresField reports whether a command gives a TTL to a field of a hash, or has a script that may.
func (c command) expiresField() bool {
	switch c.name {
	case "HEXPIRE", "HPEXPIRE", "HEXPIREAT", "HPEXPIREAT":
		return true
	case "HSETEX", "HGETEX": // their options stand between the key and FIELDS
		fields := slices.IndexFunc(c.words, func(w string) bool { return strings.EqualFold(w, "FIELDS") })
		return fields > 0 && slices.ContainsFunc(c.words[1:fields], expiryOption.MatchString)
	case "EVAL", "SCRIPT", "FUNCTION":
		return slices.ContainsFunc(c.words, callsFieldExpiry.MatchString)
	}
	return false
}

// Clocks implements peer.Expiring.
func (p *Peer) Clocks() []history.Clock {
	p.clock.mu.Lock()
	defer p.clock.mu.Unlock()
	clocks := []history.Clock{{Name: "Redis's TTLs"}}
	if p.clock.use != "" {
		clocks = append(clocks, history.Clock{Name: "the Redis server", Unmoved: "only its TTLs move, and " + p.clock.use})
	}
	if p.clock.fieldTTL != "" {
		clocks = append(clocks, history.Clock{
			Name: "Redis's hash fields", Unmoved: "only the TTLs of whole keys move, and the target gave a field a TTL with " + p.clock.fieldTTL,
		})
	}
	return clocks
}
