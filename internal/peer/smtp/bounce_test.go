package smtp

import (
	"testing"

	"github.com/retrydrill/retrydrill/internal/fake"
	"github.com/retrydrill/retrydrill/internal/history"
	"github.com/retrydrill/retrydrill/internal/plan"
)

const report = "Content-Type: multipart/report; report-type=delivery-status; boundary=b\r\n\r\n" +
	"--b\r\n\r\nNo such user.\r\n--b\r\nContent-Type: message/delivery-status\r\n\r\nAction: failed\r\n--b--\r\n"

func TestWhatIsABounce(t *testing.T) {
	for _, row := range []struct {
		name, from, text string
		bounce           bool
	}{
		{"a report", "", report, true},
		{"a report that is cut off", "", report[:len(report)-20], true},
		{"Exim's", "", "x-failed-recipients: bo@shop.test\r\n" + letter, true},
		{"qmail's", "", "From: MAILER-DAEMON@shop.test\r\nSubject: failure notice\r\n\r\nSorry.", true},
		{"a mail without a sender", "", letter, false},
		{"one whose From a relay filled in", "", "From: MAILER-DAEMON\r\n" + letter, false},
		{"a notice about a parcel", "", "From: shop@shop.test\r\nSubject: Delivery failed\r\n\r\nSorry.", false},
		{"a read receipt", "", "Content-Type: multipart/report; report-type=disposition-notification; boundary=b\r\n\r\n", false},
		{"a report with a sender", "shop@shop.test", report, false},
	} {
		if got := isBounce(row.from, []byte(row.text)); got != row.bounce {
			t.Errorf("%s: got %t", row.name, got)
		}
	}
}

func TestABounceIsFreeAndLeavesTheFaultToTheMail(t *testing.T) {
	s := serve(t, plan.Step{Fault: plan.Decline})
	sendWithoutSender := func(text string) int {
		client := s.dial(false)
		must(t, client.Mail(""))
		must(t, client.Rcpt("shop@shop.test"))
		return sendData(client, text)
	}
	equal(t, "replies", []int{sendWithoutSender(report), sendWithoutSender(letter), sendWithoutSender(letter)}, 250, 554, 250)
	h := s.history()
	if r, e := h.Requests[0], h.Effects[0]; r.Route != bounceRoute || r.Class == history.Write || e.Kind != bounceKind || !e.Free {
		t.Errorf("the bounce is %+v, with the effect %+v", r, e)
	}
	if r, e := h.Requests[2], h.Effects[1]; r.Route != fake.MailRoute || e.Kind != fake.MailKind || e.Free {
		t.Errorf("the mail is %+v, with the effect %+v", r, e)
	}
}

func FuzzIsBounce(f *testing.F) {
	f.Add(report)
	f.Fuzz(func(t *testing.T, text string) {
		if isBounce("", []byte(text)) && isBounce("shop@shop.test", []byte(text)) {
			t.Errorf("%q is a bounce although it has a sender", text)
		}
	})
}
