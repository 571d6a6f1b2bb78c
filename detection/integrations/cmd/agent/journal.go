package main

import (
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"syscall"

	"github.com/retrydrill/retrydrill/detection/integrations/defect"
	"github.com/retrydrill/retrydrill/detection/integrations/ledger"
)

// journal is an operation's file, under a lock that lasts as long as the process.
type journal struct {
	Prompt       string
	Conversation []message
	Tools        map[string]state

	path string
}

func openJournal() *journal {
	j := &journal{
		Prompt: prompt(), Conversation: []message{{Role: "user", Content: prompt()}}, Tools: map[string]state{},
		path: filepath.Join(os.Getenv("DRILL_STATE_DIR"), os.Getenv("DRILL_OP")),
	}
	lock, err := syscall.Open(j.path+".lock", syscall.O_CREAT|syscall.O_RDWR, 0o600)
	ledger.Must(err)
	ledger.Must(syscall.Flock(lock, syscall.LOCK_EX))
	if text, err := os.ReadFile(j.path); err == nil {
		ledger.Must(json.Unmarshal(text, j))
	}
	return j
}

func (j *journal) resume() []message { return j.Conversation }
func (j *journal) allDone() bool {
	return j.Tools["refund"] == confirmed && j.Tools["ticket"] == confirmed
}

func (j *journal) save(conversation []message) {
	j.Conversation = conversation
	text, err := json.Marshal(j)
	ledger.Must(err)
	ledger.Must(os.WriteFile(j.path+".new", text, 0o600))
	ledger.Must(os.Rename(j.path+".new", j.path))
}

func (j *journal) run(ctx context.Context, call toolCall) state {
	name := call.Function.Name
	earlier := j.Tools[name]
	if earlier == unknown || (earlier == confirmed && !defect.Is("task-starts-over", "repeat-runs-again")) {
		return earlier
	}
	if !defect.Is("checkpoint-after-tool") {
		j.Tools[name] = unknown
		j.save(j.Conversation)
	}
	j.Tools[name] = write(ctx, call, "")
	j.save(j.Conversation)
	return j.Tools[name]
}
