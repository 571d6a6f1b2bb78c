package target

import (
	"bufio"
	"context"
	"io"
	"net"
	"net/http"

	"github.com/retrydrill/retrydrill/internal/config"
	"github.com/retrydrill/retrydrill/internal/plan"
)

// Caller says how the harness behaves as the target's client. The zero Caller just waits for the reply.
type Caller struct {
	Lose plan.Loss
	// Ready, if set, is called once the worker has the whole request, or the command is about to run.
	// Until it returns, no reply is read and no command goes on.
	Ready func()
}

// Deliver hands an operation over. Lost reports whether the caller's loss took place.
func (w *Worker) Deliver(ctx context.Context, extra config.Variables, caller Caller) (reply Reply, lost bool) {
	switch action := w.site.target.config.Target.Deliver; {
	case caller.Lose == "" && caller.Ready == nil:
		return w.Perform(ctx, action, extra), false
	case action.Method != "":
		return w.call(ctx, w.port(), w.request(action, extra), caller, len(action.Captures) > 0)
	case caller.Ready != nil:
		return w.runOnCue(ctx, action.Command, extra, caller.Ready), false
	default:
		reply = w.Perform(ctx, action, extra)
	}
	if reply.Err != nil || reply.Ending == Died {
		return reply, false
	}
	return lostReply(new(reply)), true
}

func lostReply(sent *Reply) Reply { return Reply{Ending: Died, How: "reply lost", withheld: sent} }

// call is send on a connection of its own making, so that it knows when the request is out and can drop it at any point.
// With readsLost, it reads all of a reply that it is to lose.
func (w *Worker) call(ctx context.Context, port string, m message, caller Caller, readsLost bool) (reply Reply, lost bool) {
	request, err := m.request(ctx, port)
	if err != nil {
		return Reply{Ending: Died, How: "no request", Err: err}, false
	}
	request.Close = true
	conn, err := w.Dial(ctx, "tcp", request.URL.Host)
	if err != nil {
		return noAnswer(err), false
	}
	defer conn.Close()
	defer context.AfterFunc(ctx, func() { conn.Close() })()
	if err := request.Write(conn); err != nil {
		return noAnswer(err), false
	}
	if caller.Ready != nil {
		caller.Ready()
	}
	switch caller.Lose {
	case plan.Connection:
		return Reply{Ending: Died, How: "hung up"}, true
	case plan.Reply:
		if readsLost {
			m.session = nil // the caller does not get its cookies
			if reply = m.awaitAnswer(conn, request); reply.Ending == Died {
				return reply, false
			}
			return lostReply(new(reply)), true
		}
		if _, err := io.ReadFull(conn, make([]byte, 1)); err != nil {
			return noAnswer(err), false
		}
		return lostReply(nil), true
	}
	return m.awaitAnswer(conn, request), false
}

func (m message) awaitAnswer(conn net.Conn, request *http.Request) Reply {
	for answers := bufio.NewReader(conn); ; {
		response, err := http.ReadResponse(answers, request)
		if err != nil {
			return noAnswer(err)
		}
		if response.StatusCode >= http.StatusOK { // a 1xx only announces the answer
			return m.readAnswer(response)
		}
	}
}
