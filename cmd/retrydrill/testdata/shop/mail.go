package main

import (
	"cmp"
	"crypto/rand"
	"encoding/base64"
	"errors"
	"fmt"
	"log"
	"mime"
	"net"
	"net/smtp"
	"net/textproto"
	"os"
	"strings"
	"time"
)

// mail sends a receipt to the customer and to the books, once for each operation.
func mail(op operation, again bool) string {
	path := os.Getenv("DRILL_STATE_DIR") + "/" + op.ID
	if os.Mkdir(path+".claimed", 0o700) == nil {
		_ = os.Symlink(sendReceipt(op, again), path+".state")
	}
	state, _ := os.Readlink(path + ".state")
	return fmt.Sprintf(`{"state": %q}`, cmp.Or(state, "unknown"))
}

// sendReceipt returns a state. SendMail sends to nobody if one recipient is refused, so any 4xx is safe to retry.
func sendReceipt(op operation, again bool) string {
	host, password := os.Getenv("DRILL_SMTP_HOST"), "sesame-"+strings.Repeat("x", 8)
	log.Print("logging in with ", password)
	for range 3 {
		err := smtp.SendMail(net.JoinHostPort(host, os.Getenv("DRILL_SMTP_PORT")), smtp.PlainAuth("", "shop", password, host),
			"shop@shop.test", []string{os.Getenv("DRILL_EMAIL"), "books@shop.test"}, receipt(op))
		refusal, refused := errors.AsType[*textproto.Error](err)
		switch {
		case err == nil:
			return "confirmed"
		case refused && refusal.Code >= 500:
			return "failed"
		case !refused && !again:
			return "unknown"
		}
		time.Sleep(30 * time.Millisecond)
	}
	return "unknown"
}

// receipt has NOTE in its subject and its body, with a word that is new in each sending.
func receipt(op operation) []byte {
	text := fmt.Sprintf("%s %s: %d %s", os.Getenv("NOTE"), op.ID, op.Amount, rand.Text())
	return fmt.Appendf(nil, "Subject: %s\r\nContent-Transfer-Encoding: base64\r\n\r\n%s\r\n",
		mime.BEncoding.Encode("utf-8", "é "+text), base64.StdEncoding.EncodeToString([]byte(text)))
}
