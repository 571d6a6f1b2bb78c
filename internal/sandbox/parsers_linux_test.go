//go:build amd64 || arm64

package sandbox

import (
	"net/netip"
	"testing"

	. "github.com/onsi/gomega"
	"golang.org/x/net/dns/dnsmessage"
)

func TestEachNameHasAnAddressOfItsOwn(t *testing.T) {
	g, n := NewWithT(t), &names{}
	lookUp := func(name string) netip.Addr {
		m := dnsmessage.Message{Questions: []dnsmessage.Question{{Name: dnsmessage.MustNewName(name), Type: dnsmessage.TypeA, Class: dnsmessage.ClassINET}}}
		query, err := m.Pack()
		g.Expect(err).To(Succeed())
		g.Expect(m.Unpack(n.answer(query))).To(Succeed())
		return netip.AddrFrom4(m.Answers[0].Body.(*dnsmessage.AResource).A)
	}
	first := lookUp("API.pay.test.")
	g.Expect(first.IsLoopback()).To(BeTrue())
	g.Expect(lookUp("other.test.")).NotTo(Equal(first))
	g.Expect(lookUp("api.pay.test.")).To(Equal(first))
	g.Expect(n.nameOf(first)).To(Equal("api.pay.test"))
	g.Expect(n.nameOf(lookUp("shop.localhost."))).To(BeEmpty())
}

func FuzzParseAddress(f *testing.F) {
	f.Add([]byte{2, 0, 1, 187, 127, 0, 0, 1})
	f.Add([]byte("\x01\x00/run/x\x00y"))
	f.Add([]byte{10, 0, 0, 80})
	f.Fuzz(func(t *testing.T, raw []byte) {
		if a := parseAddress(raw); (a.IsValid() && a.path != "") || a.Addr().Is4In6() {
			t.Errorf("%v gave %+v", raw, a)
		}
	})
}
