package redis

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"sync"
	"time"

	"github.com/mediocregopher/radix/v4"
	"github.com/mediocregopher/radix/v4/resp"
	"github.com/mediocregopher/radix/v4/resp/resp3"
)

// monitor is the relay's own connection. It asks the server what a command is and what it did.
type monitor struct {
	conn radix.Conn
	// kinds maps a command's name to its kind.
	kinds sync.Map
	// writing lets one write run at a time, so that a change is known to be that write's.
	writing sync.Mutex
}

func newMonitor(ctx context.Context, address string) (*monitor, error) {
	conn, err := radix.Dial(ctx, "tcp", address)
	return &monitor{conn: conn}, err
}

// kind is what the server says of a command. That of one which it does not know is the zero kind.
type kind struct {
	reads, writes, blocks bool
	// firstKey is the place of its first key, or 0 if that has no fixed place.
	firstKey int
}

func (m *monitor) kindOf(ctx context.Context, name string) (k kind, err error) {
	if known, ok := m.kinds.Load(name); ok {
		return known.(kind), nil
	}
	const firstKeyAt, categoriesAt = 3, 6
	var described [][]resp3.RawMessage
	if err := m.conn.Do(ctx, radix.Cmd(&described, "COMMAND", "INFO", name)); err != nil {
		return k, err
	}
	if len(described) == 0 || len(described[0]) <= categoriesAt {
		return k, nil
	}
	var categories []string
	if err := described[0][categoriesAt].UnmarshalInto(&categories, resp.NewOpts()); err != nil {
		return k, err
	}
	k.reads, k.blocks = slices.Contains(categories, "@read"), slices.Contains(categories, "@blocking")
	k.writes = slices.Contains(categories, "@write") || slices.Contains(categories, "@scripting")
	if err := described[0][firstKeyAt].UnmarshalInto(&k.firstKey, resp.NewOpts()); err != nil {
		return k, err
	}
	m.kinds.Store(name, k)
	return k, nil
}

func (m *monitor) hasScript(ctx context.Context, digest string) (bool, error) {
	var has []bool
	err := m.conn.Do(ctx, radix.Cmd(&has, "SCRIPT", "EXISTS", digest))
	return slices.Contains(has, true), err
}

var changeCount = regexp.MustCompile(`rdb_changes_since_last_save:\d+`)

// changedBy runs a write, and reports whether it changed anything. No reply tells that: HSET's 0 is a change, and SETNX's is none.
func (m *monitor) changedBy(ctx context.Context, write func() error) (bool, error) {
	m.writing.Lock()
	defer m.writing.Unlock()
	var before, after string
	if err := m.conn.Do(ctx, radix.Cmd(&before, "INFO", "persistence")); err != nil {
		return false, err
	}
	if err := write(); err != nil {
		return false, err
	}
	err := m.conn.Do(ctx, radix.Cmd(&after, "INFO", "persistence"))
	return changeCount.FindString(before) != changeCount.FindString(after), err
}

// refuseWrites has the server wait for a replica that it does not have, as one does that is cut off from its own.
func (m *monitor) refuseWrites(ctx context.Context, refuse bool) error {
	replicas := "0"
	if refuse {
		replicas = "1"
	}
	if err := m.conn.Do(ctx, radix.Cmd(nil, "CONFIG", "SET", "min-replicas-to-write", replicas)); err != nil {
		return fmt.Errorf("setting whether Redis takes writes: %w", err)
	}
	return nil
}

// ageScript takes some milliseconds off every key's life, in all databases, and checks that to the second.
// PEXPIRE deletes a key that has none left.
const ageScript = `
for database = 0, 15 do
	redis.call('SELECT', database)
	for _, key in ipairs(redis.call('KEYS', '*')) do
		local left = redis.call('PTTL', key)
		if left >= 0 then
			redis.call('PEXPIRE', key, string.format('%d', left - ARGV[1]))
			if redis.call('PTTL', key) > math.max(left - ARGV[1], 0) + 1000 then return redis.error_reply('a key kept its TTL') end
		end
	end
end`

func (m *monitor) age(ctx context.Context, by time.Duration) error {
	m.writing.Lock()
	defer m.writing.Unlock()
	if err := m.conn.Do(ctx, radix.Cmd(nil, "EVAL", ageScript, "0", strconv.FormatInt(by.Milliseconds(), 10))); err != nil {
		return fmt.Errorf("ageing the keys in Redis: %w", err)
	}
	return m.endBlocking(ctx)
}

var blockedClient = regexp.MustCompile(`(?m)^id=(\d+) .* flags=\w*b`)

// endBlocking times out the commands that wait for work. Otherwise their clients' own timeouts would come first,
// and a job could be handed to a client that has given up.
func (m *monitor) endBlocking(ctx context.Context) error {
	var clients string
	err := m.conn.Do(ctx, radix.Cmd(&clients, "CLIENT", "LIST"))
	for _, blocked := range blockedClient.FindAllStringSubmatch(clients, -1) {
		err = errors.Join(err, m.conn.Do(ctx, radix.Cmd(nil, "CLIENT", "UNBLOCK", blocked[1], "TIMEOUT")))
	}
	return err
}
