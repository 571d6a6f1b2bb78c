package redis

import (
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"
)

func TestTheServersOwnClockIsNamedOnlyIfTheTargetReliesOnIt(t *testing.T) {
	for _, row := range []struct{ beforeJump, afterJump, why string }{
		{"SET lock a EX 60", "SET time a PX 60", ""},
		{"EXPIREAT lock 4000000000", "PING", ""},
		{"XGROUP CREATE jobs g 0 MKSTREAM", "XAUTOCLAIM jobs g me 0 0", ""},
		{"XGROUP CREATE jobs g 0 MKSTREAM", "XAUTOCLAIM jobs g me 60000 0", "reads it with XAUTOCLAIM"},
		{"TIME", "PING", "reads it with TIME"},
		{"SCRIPT LOAD return(redis.call('time'))", "PING", "reads it with SCRIPT"},
		{"PING", "EXPIREAT lock 4000000000", "gave EXPIREAT a time of day"},
		{"PING", "SET lock a exat 4000000000", "gave SET a time of day"},
	} {
		r := newRig(t)
		conn := r.connect("")
		r.Expect(r.send(conn, row.beforeJump)).To(Succeed())
		r.Expect(r.peer.Age(time.Hour)).To(Succeed())
		r.Expect(r.send(conn, row.afterJump)).To(Succeed())
		want := []OmegaMatcher{HaveField("Unmoved", "")}
		if row.why != "" {
			want = append(want, HaveField("Unmoved", ContainSubstring(row.why)))
		}
		r.Expect(r.peer.Clocks()).To(HaveExactElements(want), "%+v", row)
	}
}

// This needs no server, since one before Redis 7.4 refuses these commands.
func TestTheTTLOfAFieldIsNamedAsStayingBehind(t *testing.T) {
	for line, named := range map[string]bool{
		"HEXPIRE sent 60 FIELDS 1 op":                true,
		"HSETEX sent FNX ex 60 FIELDS 1 op yes":      true,
		"HGETEX sent PX 60 FIELDS 1 op":              true,
		"EVAL redis.call('hpexpire',KEYS[1]) 1 sent": true,
		"HSETEX sent KEEPTTL FIELDS 1 ex yes":        false,
		"EVAL redis.call('hexpiretime',KEYS[1]) 1 a": false,
		"EXPIRE sent 60":                             false,
	} {
		var p Peer
		words := strings.Fields(line)
		p.clock.see(command{name: words[0], words: words[1:]})
		want := []OmegaMatcher{HaveField("Unmoved", "")}
		if named {
			want = append(want, HaveField("Unmoved", ContainSubstring("a field a TTL with "+words[0])))
		}
		NewWithT(t).Expect(p.Clocks()).To(HaveExactElements(want), line)
	}
}
