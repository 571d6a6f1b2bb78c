package main

import (
	"io"
	"net"
	"strconv"
	"sync/atomic"

	"github.com/emersion/go-smtp"
)

// mailbox is a mail server that only counts. It is its own smtp.Session.
type mailbox struct {
	server *smtp.Server
	port   string
	taken  atomic.Int64
}

func newMailbox() (*mailbox, error) {
	listener, err := net.ListenTCP("tcp4", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	if err != nil {
		return nil, err
	}
	m := &mailbox{port: strconv.Itoa(listener.Addr().(*net.TCPAddr).Port)}
	m.server = smtp.NewServer(smtp.BackendFunc(func(*smtp.Conn) (smtp.Session, error) { return m, nil }))
	go func() { _ = m.server.Serve(listener) }() // returns when the server is closed
	return m, nil
}

func (*mailbox) Reset()                               {}
func (*mailbox) Logout() error                        { return nil }
func (*mailbox) Mail(string, *smtp.MailOptions) error { return nil }
func (*mailbox) Rcpt(string, *smtp.RcptOptions) error { return nil }

func (m *mailbox) Data(text io.Reader) error {
	m.taken.Add(1)
	_, err := io.Copy(io.Discard, text)
	return err
}
