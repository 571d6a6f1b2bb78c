package sandbox

import (
	"net"
	"net/netip"
	"strings"
	"sync"

	"golang.org/x/net/dns/dnsmessage"
)

// names gives each host that is looked up an address of its own, by which a connection shows the host that it is meant for.
// They lie in 127.77.0.0/16, so they lead nowhere even outside a namespace.
type names struct {
	mu      sync.Mutex
	byName  map[string]netip.Addr
	inOrder []string
}

const mostNames = 1<<16 - 2

func (n *names) addressOf(name string) (_ netip.Addr, ok bool) {
	n.mu.Lock()
	defer n.mu.Unlock()
	if _, known := n.byName[name]; !known && len(n.inOrder) < mostNames {
		if n.byName == nil {
			n.byName = map[string]netip.Addr{}
		}
		n.inOrder = append(n.inOrder, name)
		n.byName[name] = netip.AddrFrom4([4]byte{127, 77, byte(len(n.inOrder) >> 8), byte(len(n.inOrder))})
	}
	address, ok := n.byName[name]
	return address, ok
}

// nameOf returns nothing for an address that was not given out.
func (n *names) nameOf(address netip.Addr) string {
	n.mu.Lock()
	defer n.mu.Unlock()
	if b := address.AsSlice(); len(b) == 4 && b[0] == 127 && b[1] == 77 {
		if i := int(b[2])<<8 | int(b[3]); i > 0 && i <= len(n.inOrder) {
			return n.inOrder[i-1]
		}
	}
	return ""
}

// serve answers DNS queries until the socket is closed.
func (n *names) serve(socket net.PacketConn) {
	for query := make([]byte, 1500); ; {
		size, asker, err := socket.ReadFrom(query)
		if err != nil {
			return
		}
		if reply := n.answer(query[:size]); reply != nil {
			_, _ = socket.WriteTo(reply, asker) // the asker may have gone
		}
	}
}

// answer gives every name an IPv4 address, and makes it its own mail exchanger. It returns nil for what is no query.
func (n *names) answer(query []byte) []byte {
	var m dnsmessage.Message
	if m.Unpack(query) != nil || len(m.Questions) != 1 {
		return nil
	}
	q := m.Questions[0]
	m.Header = dnsmessage.Header{ID: m.ID, Response: true, RecursionDesired: m.RecursionDesired, RecursionAvailable: true}
	m.Answers, m.Authorities, m.Additionals = nil, nil, nil
	head := dnsmessage.ResourceHeader{Name: q.Name, Class: q.Class, TTL: 60}
	switch name := strings.ToLower(strings.TrimSuffix(q.Name.String(), ".")); q.Type {
	case dnsmessage.TypeA:
		address, ok := netip.AddrFrom4([4]byte{127, 0, 0, 1}), true
		if !strings.HasSuffix("."+name, ".localhost") {
			address, ok = n.addressOf(name)
		}
		if ok {
			m.Answers = []dnsmessage.Resource{{Header: head, Body: &dnsmessage.AResource{A: address.As4()}}}
		}
	case dnsmessage.TypeMX:
		m.Answers = []dnsmessage.Resource{{Header: head, Body: &dnsmessage.MXResource{MX: q.Name}}}
	}
	reply, _ := m.Pack() // nil for a name that cannot be written
	return reply
}
