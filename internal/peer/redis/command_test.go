package redis

import (
	"bytes"
	"testing"
	"unicode/utf8"

	. "github.com/onsi/gomega"
)

func TestAKeyLosesOnlyItsIDs(t *testing.T) {
	for key, shape := range map[string]string{
		"jobs":                            "jobs",
		"done:ab-Cuxe_o9ZkQ3aa-iE":        "done:?",
		"order:17":                        "order:?",
		"lock:op-bcdfghjkmn:owner":        "lock:op-?:owner",
		"{rq}:job:abcdefab-1c":            "{rq}:job:?",
		"celery-task-meta-9f1c2a-abcd-ef": "celery-task-meta-?",
	} {
		NewWithT(t).Expect(shapeOf(key)).To(Equal(shape))
	}
}

// A client may send anything, and the history must stay text.
func FuzzCommands(f *testing.F) {
	for _, seed := range []string{"PING\r\n", "*2\r\n$3\r\nGET\r\n$2\r\n\xff1\r\n", "EVAL\r\n", "EVALSHA a 1\r\n", "*1\r\n$-5\r\n", "*0\r\n"} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, sent []byte) {
		commands := make(chan command)
		go func() {
			defer close(commands)
			readCommands(bytes.NewReader(sent), commands)
		}()
		for c := range commands {
			c.kind.firstKey = 1
			for _, value := range statementOf([]command{c}, false).Values {
				if !utf8.ValidString(value) {
					t.Errorf("%q is not text", value)
				}
			}
		}
	})
}
