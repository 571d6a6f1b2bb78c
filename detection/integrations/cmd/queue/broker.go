package main

import (
	"bufio"
	"crypto/rand"
	"fmt"
	"net"
	"os"
	"sync"
	"time"

	"github.com/retrydrill/retrydrill/detection/integrations/defect"
	"github.com/retrydrill/retrydrill/detection/integrations/ledger"
)

// enqueue makes a job for an entry.
func enqueue(e ledger.Entry) { ledger.Must(os.WriteFile(string(e)+"#"+rand.Text(), nil, 0o600)) }

// serveBroker takes the name of an entry on each line, queues a job for it, and confirms with an empty line.
func serveBroker() {
	socket, err := net.Listen("tcp4", "127.0.0.1:"+os.Getenv("DRILL_PORT"))
	ledger.Must(err)
	for {
		conn, err := socket.Accept()
		ledger.Must(err)
		go func() {
			defer conn.Close()
			for lines := bufio.NewScanner(conn); lines.Scan(); {
				enqueue(ledger.Entry(lines.Text()))
				_, _ = fmt.Fprintln(conn) // a publisher that gets no confirmation publishes again
			}
		}()
	}
}

// publisher keeps one connection to the broker.
type publisher struct {
	address string

	mu   sync.Mutex
	conn net.Conn
}

// publish reconnects until the broker has confirmed. A second job for one entry does no harm.
func (p *publisher) publish(e ledger.Entry) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for p.try(e) != nil {
		p.conn.Close()
		p.conn = nil
	}
}

func (p *publisher) try(e ledger.Entry) (err error) {
	if p.conn == nil {
		p.conn, err = net.Dial("tcp4", p.address)
		ledger.Must(err)
	}
	ledger.Must(p.conn.SetDeadline(time.Now().Add(time.Second)))
	if _, err := fmt.Fprintln(p.conn, e); err != nil || defect.Is("publish-unconfirmed") {
		return err
	}
	_, err = p.conn.Read(make([]byte, 1))
	return err
}
