package gate

import (
	"context"
	"slices"
	"time"
)

// Hang is a request whose answer is withheld until its sender gives up, or until it is ended.
type Hang struct {
	Request int
	Worker  string
	Since   time.Time
	// End has the peer close the connection.
	End context.CancelFunc
}

// beginHang needs the lock.
func (p *request) beginHang() {
	hang := Hang{Request: p.n, Worker: p.exchange.Worker, Since: time.Now()}
	p.hanging, hang.End = context.WithCancel(p.gates.ctx)
	p.gates.hangs = append(p.gates.hangs, hang)
}

// endHang needs the lock.
func (p *request) endHang() {
	p.gates.hangs = slices.DeleteFunc(p.gates.hangs, func(hang Hang) bool {
		if hang.Request == p.n {
			hang.End()
		}
		return hang.Request == p.n
	})
}

// Context also ends when a hang does.
func (p *request) Context() context.Context {
	if p.hanging != nil {
		return p.hanging
	}
	return p.gates.ctx
}
