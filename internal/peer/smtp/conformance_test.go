package smtp

import (
	"crypto/tls"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"net"
	netsmtp "net/smtp"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/retrydrill/retrydrill/internal/fake"
	"github.com/retrydrill/retrydrill/internal/gate"
	"github.com/retrydrill/retrydrill/internal/gate/gatetest"
	"github.com/retrydrill/retrydrill/internal/history"
	"github.com/retrydrill/retrydrill/internal/need"
	"github.com/retrydrill/retrydrill/internal/plan"
)

func toxic(kind, attribute string, value int) plan.Step {
	return plan.Step{Toxic: &plan.Toxic{Type: kind, Attributes: map[string]int{attribute: value}}}
}

func TestEachFaultAsNetSMTPSeesIt(t *testing.T) {
	const sure, inDoubt, refused = "", "in doubt", "refused"
	for i, c := range []struct {
		step    plan.Step
		code    int
		outcome history.Outcome
		sender  string
		quits   bool
	}{
		{plan.Step{Lookups: true, Fault: plan.Reset}, 250, history.Committed, sure, true},
		{plan.Step{Fault: plan.Reset}, 0, history.Committed, inDoubt, false},
		{plan.Step{Fault: plan.Close}, 0, history.Committed, inDoubt, false},
		{plan.Step{Fault: plan.CutBody}, 0, history.Committed, inDoubt, false},
		{plan.Step{Fault: plan.Hang}, 0, history.Committed, inDoubt, false},
		{plan.Step{Fault: plan.LoseRequest}, 0, history.Dropped, inDoubt, false},
		{plan.Step{Fault: CutBeforeQuit}, 250, history.Committed, sure, false},
		{plan.Step{Fault: plan.Unavailable}, 451, history.Unavailable, refused, true},
		{plan.Step{Fault: plan.Throttle}, 421, history.Throttled, refused, false},
		{plan.Step{Fault: plan.Decline}, 554, history.Declined, sure, true},
		{plan.Step{Fault: plan.Error}, 451, history.Committed, inDoubt, true},
		{toxic("latency", "latency", 10), 250, history.Committed, sure, true},
		{toxic("slicer", "average_size", 8), 250, history.Committed, sure, true},
		{toxic("limit_data", "bytes", 2), 0, history.Committed, inDoubt, false},
		{toxic("timeout", "timeout", 0), 0, history.Committed, inDoubt, false},
		{toxic("reset_peer", "timeout", 0), 0, history.Committed, inDoubt, false},
	} {
		for _, secure := range []bool{false, true} {
			t.Run(fmt.Sprint(i, gate.Armed{Step: c.step}.Name(), ",tls=", secure), func(t *testing.T) {
				s := serve(t, c.step)
				gatetest.EndHangs(t, s.gates)
				client := s.dial(secure)
				equal(t, "replies", send(client, letter, "ann@shop.test"), 250, c.code)
				h := s.history()
				r := h.Requests[0]
				if r.Outcome != c.outcome || r.InDoubt != (c.sender == inDoubt) || r.Refused != (c.sender == refused) || r.Lost != (c.code == 0) {
					t.Errorf("recorded %+v", r)
				}
				if made := len(h.Effects) == 1; made != (c.outcome == history.Committed) {
					t.Errorf("effects: %v", h.Effects)
				}
				if err := client.Quit(); (err == nil) != c.quits {
					t.Errorf("QUIT gave %v", err)
				}
				equal(t, "the next mail's replies", send(s.dial(secure), letter, "ann@shop.test"), 250, 250)
			})
		}
	}
}

func TestEachRecipientGetsOneCopyOfEachSending(t *testing.T) {
	s := serve(t)
	client := s.dial(true)
	text := "Message-ID: <1@shop.test>\r\nTo: nobody@shop.test\r\n" + letter
	equal(t, "replies", send(client, text, "ann@shop.test", "bo@shop.test", "Ann@shop.test"), 250, 250, 250, 250)
	send(client, text, "ann@shop.test")
	equal(t, "copies", s.recipients(), "ann@shop.test", "bo@shop.test", "ann@shop.test")
	h := s.history()
	if len(h.Requests) != 2 || h.Requests[0].Reused || !h.Requests[1].Reused {
		t.Errorf("requests: %+v", h.Requests)
	}
	queued := strings.TrimPrefix(h.Requests[0].Response.Body, "2.0.0 Ok: queued as ")
	equal(t, "what a receipt may name", h.Effects[1].Aliases, queued, "1@shop.test")
}

func TestOneRecipientIsRefusedAmongSeveral(t *testing.T) {
	for fault, code := range map[plan.Fault]int{DeferRecipient: 450, DeclineRecipient: 550} {
		s := serve(t, plan.Step{Fault: fault})
		client := s.dial(false)
		equal(t, "replies with one recipient", send(client, letter, "only@shop.test"), 250, 250)
		equal(t, "replies", send(client, letter, "ann@shop.test", "bo@shop.test", "cy@shop.test"), 250, code, 250, 250)
		equal(t, "copies", s.recipients(), "only@shop.test", "ann@shop.test", "cy@shop.test")
		if r := s.history().Requests[1]; r.Route != fake.RecipientRoute || r.Params["to"] != "bo@shop.test" || r.InDoubt || r.Refused != (code == 450) {
			t.Errorf("recorded %+v", r)
		}
	}
}

func TestALateMailIsTakenAfterItsSenderWasCutOff(t *testing.T) {
	s := serve(t, plan.Step{Fault: plan.Late})
	equal(t, "replies", send(s.dial(true), letter, "late@shop.test"), 250, 0)
	send(s.dial(true), letter, "retry@shop.test")
	s.gates.Release(0)
	s.Close()
	equal(t, "copies", s.recipients(), "retry@shop.test", "late@shop.test")
}

func TestASenderThatHangsUpOnAHeldMailIsNoticed(t *testing.T) {
	s := serve(t, plan.Step{Hold: plan.AfterCommit})
	client := s.dial(true)
	replies := make(chan []int)
	go func() { replies <- send(client, letter, "ann@shop.test") }()
	s.await(gate.Armed.Held)
	client.Close()
	equal(t, "replies", <-replies, 250, 0)
	s.await(func(a gate.Armed) bool { return a.Left })
	s.gates.Release(0)
	s.Close()
	if r := s.history().Requests[0]; !r.Lost || r.Outcome != history.Committed {
		t.Errorf("recorded %+v", r)
	}
}

func TestAMailThatBreaksOffBeforeItsDotIsNoAttempt(t *testing.T) {
	s := serve(t)
	client := s.dial(false)
	must(t, client.Mail("shop@shop.test"))
	must(t, client.Rcpt("ann@shop.test"))
	must(t, client.Text.PrintfLine("DATA\r\n"+letter))
	_, _, err := client.Text.ReadResponse(354)
	must(t, err)
	client.Close()
	s.Close()
	if h := s.history(); len(h.Requests) > 0 {
		t.Errorf("recorded %+v", h.Requests)
	}
}

func TestAMailMayComeInChunks(t *testing.T) {
	s := serve(t, plan.Step{Fault: plan.Unavailable})
	client := s.dial(false)
	for _, code := range []int{451, 250} {
		must(t, client.Mail("shop@shop.test"))
		must(t, client.Rcpt("ann@shop.test"))
		must(t, client.Text.PrintfLine("BDAT %d LAST\r\n%s", len(letter)+2, letter))
		_, _, err := client.Text.ReadResponse(code)
		must(t, err)
	}
	equal(t, "copies", s.recipients(), "ann@shop.test")
}

func TestBadMailIsRefusedAndTheConnectionLivesOn(t *testing.T) {
	s := serve(t)
	client := s.dial(false)
	for i, c := range []struct {
		text, cause string
		code        int
	}{
		{letter + strings.Repeat(strings.Repeat("x", 1022)+"\r\n", maxSize>>10), "larger than 10 MiB", 552},
		{"Content-Transfer-Encoding: base64\r\n\r\n!!!!\r\n", "illegal base64", 554},
		{"Content-Transfer-Encoding: rot13\r\n\r\nuryyb\r\n", "rot13", 554},
		{"Content-Type: multipart/mixed; boundary=b\r\n\r\n--b\r\n\r\nnever closed\r\n", "unexpected EOF", 554},
		{"Content-Type: multipart/mixed; boundary=b\r\n\r\n" + strings.Repeat("--b\r\n\r\nx\r\n", maxParts) + "--b--\r\n", "more than 200 parts", 554},
	} {
		equal(t, c.cause, send(client, c.text, "ann@shop.test"), 250, c.code)
		if r := s.history().Requests[i]; r.Outcome != history.Invalid || r.InDoubt || !strings.Contains(r.Response.Body, c.cause) {
			t.Errorf("%s: recorded %s, %+v", c.cause, r.Outcome, r.Response)
		}
	}
	equal(t, "a long line", send(client, letter+strings.Repeat("x", 50_000), "bo@shop.test"), 250, 250)
	equal(t, "copies", s.recipients(), "bo@shop.test")
}

func TestNoConnectionIsMadeWhileItIsUnreachable(t *testing.T) {
	s := serve(t)
	open := s.dial(false)
	must(t, s.Disconnect(plan.Refused))
	if conn, err := net.Dial("tcp", s.address()); err == nil {
		conn.Close()
		t.Error("a connection was made")
	}
	equal(t, "replies on an open connection", send(open, letter, "ann@shop.test"), 0)
	must(t, s.Reconnect())
	equal(t, "replies afterwards", send(s.dial(false), letter, "ann@shop.test"), 250, 250)
}

func TestThePortsWithTLSFromTheStartAndWithNone(t *testing.T) {
	s := serve(t, plan.Step{Fault: plan.Reset})
	conn, err := tls.Dial("tcp", net.JoinHostPort(host, s.env["DRILL_SMTP_TLS_PORT"]), s.trust("localhost"))
	must(t, err)
	defer conn.Close()
	client, err := netsmtp.NewClient(conn, "localhost")
	must(t, err)
	equal(t, "replies", send(client, letter, "ann@shop.test"), 250, 0)
	// SendMail would take up STARTTLS, and it does not trust the CA here.
	plain := net.JoinHostPort(host, s.env["DRILL_SMTP_PLAIN_PORT"])
	must(t, netsmtp.SendMail(plain, netsmtp.PlainAuth("", "shop", password, host), "shop@shop.test", []string{"bo@shop.test"}, []byte(letter)))
	equal(t, "copies", s.recipients(), "ann@shop.test", "bo@shop.test")
}

func TestSmtplibWithSTARTTLSAndEachWayToLogIn(t *testing.T) {
	python := need.Python(t, "ssl")
	s := serve(t, plan.Step{Fault: DeferRecipient}, plan.Step{Fault: plan.Reset, Route: fake.MailRoute})
	ca := filepath.Join(t.TempDir(), "ca.pem")
	must(t, os.WriteFile(ca, s.options.Authority.PEM(), 0o600))
	client := exec.CommandContext(t.Context(), python, "testdata/send.py", s.env["DRILL_SMTP_PORT"], password)
	client.Env = []string{"SSL_CERT_FILE=" + ca}
	out, err := client.CombinedOutput()
	if err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	equal(t, "outcomes", strings.Split(strings.TrimSpace(string(out)), "\n"), "PLAIN SMTPServerDisconnected", "LOGIN []", "LOGIN []", "too large 552")
	equal(t, "copies", s.recipients(), slices.Concat([]string{"ann@shop.test"}, slices.Repeat([]string{"ann@shop.test", "bo@shop.test"}, 2))...)

	h := s.history()
	if params := h.Requests[1].Params; params["subject"] != "Reçu" || params["body"] != "payé" {
		t.Errorf("parameters: %v", params)
	}
	stored, err := json.Marshal(h)
	must(t, err)
	inLogin := base64.StdEncoding.EncodeToString([]byte(password))
	for _, text := range []string{string(stored), s.secrets.Text("a worker logs " + password + " and " + inLogin)} {
		if strings.Contains(text, password) || strings.Contains(text, inLogin) {
			t.Errorf("the password is in %s", text)
		}
	}
}
