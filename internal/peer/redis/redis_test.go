package redis

import (
	"context"
	"net"
	"os/exec"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/mediocregopher/radix/v4"
	. "github.com/onsi/gomega"

	"github.com/retrydrill/retrydrill/internal/gate"
	"github.com/retrydrill/retrydrill/internal/history"
	"github.com/retrydrill/retrydrill/internal/need"
	"github.com/retrydrill/retrydrill/internal/process"
	"github.com/retrydrill/retrydrill/internal/redact"
)

// rig is a real server behind a Peer and its gates.
type rig struct {
	*WithT
	t      *testing.T
	ctx    context.Context
	peer   *Peer
	gates  *gate.Gates
	record *history.Recorder
}

func newRig(t *testing.T) *rig {
	t.Helper()
	r := &rig{WithT: NewWithT(t), t: t, ctx: t.Context(), record: history.NewRecorder(history.Setting{}, func() time.Duration { return 0 })}
	r.SetDefaultEventuallyTimeout(time.Minute)
	port, hold, err := process.ReservePort()
	r.Expect(err).NotTo(HaveOccurred())
	server := exec.CommandContext(r.ctx, need.Command(t, "redis-server"), "--bind", "127.0.0.1", "--port", strconv.Itoa(port), "--save", "")
	server.Dir = t.TempDir()
	r.Expect(server.Start()).To(Succeed())
	t.Cleanup(func() { _, _ = server.Wait(), hold.Close() })
	r.Eventually(func() (err error) {
		r.peer, err = New(r.ctx, net.JoinHostPort("127.0.0.1", strconv.Itoa(port)))
		return err
	}).Should(Succeed())
	t.Cleanup(r.peer.Close)
	r.gates = gate.New(r.ctx, r.record, redact.New("hunter2"), 1, gate.Statements{})
	return r
}

func (r *rig) connect(protocol string) radix.Conn {
	r.t.Helper()
	env, err := r.peer.Listen("a", r.gates)
	r.Expect(err).NotTo(HaveOccurred())
	conn, err := radix.Dialer{Protocol: protocol}.Dial(r.ctx, "tcp", env["DRILL_REDIS_URL"])
	r.Expect(err).NotTo(HaveOccurred())
	r.t.Cleanup(func() { conn.Close() })
	return conn
}

// pop waits for a job for so many seconds.
func (r *rig) pop(conn radix.Conn, seconds string) error {
	return conn.Do(r.ctx, radix.Cmd(nil, "BLPOP", "jobs", seconds))
}

// send runs commands as one pipeline.
func (r *rig) send(conn radix.Conn, lines ...string) error {
	pipeline := radix.NewPipeline()
	for _, line := range lines {
		words := strings.Fields(line)
		pipeline.Append(radix.Cmd(nil, words[0], words[1:]...))
	}
	return conn.Do(r.ctx, pipeline)
}

func (r *rig) number(conn radix.Conn, name string, words ...string) (n int) {
	r.Expect(conn.Do(r.ctx, radix.Cmd(&n, name, words...))).To(Succeed())
	return n
}

// told lists the statements, with a ! after each that committed.
func (r *rig) told() []string {
	return history.Ask(r.record, func(h *history.History) (names []string) {
		for _, s := range h.Statements {
			if names = append(names, s.Name); s.Result.Committed {
				names[len(names)-1] += "!"
			}
		}
		return names
	})
}

func TestACommitIsWhatChangedSomething(t *testing.T) {
	for _, protocol := range []string{"", "3"} {
		r := newRig(t)
		r.Expect(r.send(r.connect(protocol),
			"PING", "SETNX lock:7 a", "SETNX lock:7 b", "HSET order:7 state new", "HSET order:7 state paid", "HGETALL order:7",
			"WATCH order:7", "MULTI", "DEL lock:7", "RPUSH jobs 7", "EXEC", "MULTI", "DEL jobs", "DISCARD",
			"EVAL return(1) 0", "EVAL redis.call('incr',KEYS[1]) 1 count:7",
		)).To(Succeed())
		r.Expect(r.told()).To(HaveExactElements(
			"SETNX lock:?!", "SETNX lock:?", "HSET order:?!", "HSET order:?!", "HGETALL order:?", "WATCH order:?", "MULTI DEL lock:?, RPUSH jobs!",
			MatchRegexp(`^EVAL \w{8}$`), MatchRegexp(`^EVAL \w{8} count:\?!$`),
		))
	}
}

func TestAScriptIsOneStatementHoweverItIsSent(t *testing.T) {
	r := newRig(t)
	conn, script := r.connect(""), radix.NewEvalScript("return redis.call('incr', KEYS[1])")
	for range 2 { // the first is refused by its digest, and sent whole
		r.Expect(conn.Do(r.ctx, script.Cmd(nil, []string{"count"}))).To(Succeed())
	}
	told := r.told()
	r.Expect(told).To(HaveExactElements(HaveSuffix("count!"), told[0]))
}

func TestABlockedPopCountsOnlyOnceItHasAJob(t *testing.T) {
	r := newRig(t)
	consumer, producer, popped := r.connect(""), r.connect(""), make(chan error, 1)
	r.Expect(r.pop(consumer, "0.01")).To(Succeed())
	go func() { popped <- r.pop(consumer, "0") }()
	r.Eventually(r.clients).Should(ContainSubstring("blocked_clients:1"))
	r.Expect(r.told()).To(BeEmpty())
	r.Expect(r.gates.Look().Statements).To(BeZero())
	r.Expect(r.send(producer, "RPUSH jobs 7")).To(Succeed())
	r.Expect(<-popped).To(Succeed())
	r.Expect(r.told()).To(Equal([]string{"RPUSH jobs!", "BLPOP jobs!"}))
}

func TestADeadConsumerTakesNoJob(t *testing.T) {
	r := newRig(t)
	consumer, producer := r.connect(""), r.connect("")
	go func() { _ = r.pop(consumer, "0") }()
	r.Eventually(r.clients).Should(ContainSubstring("blocked_clients:1"))
	consumer.Close()
	r.Eventually(r.clients).Should(ContainSubstring("blocked_clients:0"))
	r.Expect(r.send(producer, "RPUSH jobs 7")).To(Succeed())
	r.Expect(r.number(producer, "LLEN", "jobs")).To(Equal(1))
}

func (r *rig) clients() (info string, err error) {
	err = r.peer.monitor.conn.Do(r.ctx, radix.Cmd(&info, "INFO", "clients"))
	return info, err
}

func TestASubscriptionWorksAndIsNamed(t *testing.T) {
	r := newRig(t)
	subscriber := radix.PubSubConfig{}.New(r.connect(""))
	r.Expect(subscriber.Subscribe(r.ctx, "news")).To(Succeed())
	publisher := r.connect("")
	r.Eventually(func() int { return r.number(publisher, "PUBLISH", "news", "paid") }).Should(Equal(1))
	r.Expect(subscriber.Next(r.ctx)).To(HaveField("Message", []byte("paid")))
	r.Expect(r.record.Final().Marks).To(ContainElement(HaveField("Text", ContainSubstring("subscribes to channels"))))
}

func TestKeysAgeInEveryDatabaseEvenWhileWritesAreRefused(t *testing.T) {
	r := newRig(t)
	conn := r.connect("")
	r.Expect(r.send(conn, "SELECT 3", "SET lock a EX 3600", "SET seen a EX 864000", "SET order a")).To(Succeed())
	r.Expect(r.peer.RefuseWrites(true)).To(Succeed())
	r.Expect(r.peer.Age(25 * time.Hour)).To(Succeed())
	r.Expect(r.number(conn, "TTL", "lock")).To(Equal(-2))
	r.Expect(r.number(conn, "TTL", "seen")).To(BeNumerically("~", 864000-25*3600, 600))
	r.Expect(r.number(conn, "TTL", "order")).To(Equal(-1))
	r.Expect(r.send(conn, "SET order b")).To(MatchError(ContainSubstring("NOREPLICAS")))
	r.Expect(r.peer.RefuseWrites(false)).To(Succeed())
	r.Expect(r.send(conn, "SET order b")).To(Succeed())
}
