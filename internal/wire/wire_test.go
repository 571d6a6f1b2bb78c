package wire

import (
	"crypto/tls"
	"crypto/x509"
	"errors"
	"io"
	"net"
	"net/http"
	"net/url"
	"strings"
	"syscall"
	"testing"
	"time"

	"go.uber.org/goleak"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

const (
	body     = "0123456789"
	response = "HTTP/1.1 200 OK\r\nContent-Length: 10\r\nConnection: close\r\n\r\n" + body
)

func answer(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, body) }

// front returns a Front, and a client whose proxy it is for hosts under .test.
func front(t *testing.T, handler http.HandlerFunc) (*Front, *http.Client) {
	t.Helper()
	authority, err := NewAuthority()
	if err != nil {
		t.Fatal(err)
	}
	f, err := NewFront(Site{Handler: handler, Authority: authority, Tunnel: func(host string) bool { return host == "api.shop.test" }})
	if err != nil {
		t.Fatal(err)
	}
	roots := x509.NewCertPool()
	roots.AppendCertsFromPEM(authority.PEM())
	transport := &http.Transport{TLSClientConfig: &tls.Config{RootCAs: roots}, Proxy: func(r *http.Request) (*url.URL, error) {
		if strings.HasSuffix(r.URL.Hostname(), ".test") {
			return url.Parse(f.URL())
		}
		return nil, nil
	}}
	t.Cleanup(f.Close)
	t.Cleanup(transport.CloseIdleConnections)
	return f, &http.Client{Transport: transport}
}

// post tells what a client sees.
func post(client *http.Client, url string) string {
	r, err := client.Post(url, "text/plain", nil)
	switch {
	case errors.Is(err, syscall.ECONNRESET):
		return "reset"
	case errors.Is(err, syscall.ECONNREFUSED):
		return "refused"
	case errors.Is(err, io.EOF):
		return "closed"
	case err != nil:
		return err.Error()
	}
	defer r.Body.Close()
	got, _ := io.ReadAll(r.Body)
	return string(got)
}

func TestALossLooksTheSameWithAndWithoutTLS(t *testing.T) {
	for want, loss := range map[string]Loss{"reset": {Reset: true}, "closed": {}, "01234": {Body: 5}} {
		f, client := front(t, func(w http.ResponseWriter, r *http.Request) {
			ConnOf(r).Lose(loss)
			answer(w, r)
		})
		for _, url := range []string{f.URL(), "https://api.shop.test"} {
			if got := post(client, url); got != want {
				t.Errorf("%+v at %s: got %q, want %q", loss, url, got, want)
			}
		}
	}
}

func TestATunnelToAnotherHostIsBlocked(t *testing.T) {
	_, client := front(t, answer)
	if got := post(client, "https://other.test"); !strings.Contains(got, "Blocked by retrydrill") {
		t.Errorf("got %q", got)
	}
}

func TestEveryStockToxicActsOnOneResponse(t *testing.T) {
	for _, c := range []struct {
		kind       string
		attributes map[string]int
		want       string
	}{
		{"latency", map[string]int{"latency": 5}, body},
		{"bandwidth", map[string]int{"rate": 10}, body},
		{"slow_close", map[string]int{"delay": 60_000}, body},
		{"slicer", map[string]int{"average_size": 3}, body},
		{"limit_data", map[string]int{"bytes": len(response) - 3}, "0123456"},
		{"timeout", map[string]int{"timeout": 5}, "closed"},
		{"reset_peer", nil, "reset"},
	} {
		toxic, err := NewToxic(c.kind, c.attributes)
		if err != nil {
			t.Fatal(err)
		}
		decisions := make(chan bool, 2)
		_, client := front(t, func(w http.ResponseWriter, r *http.Request) {
			if r.URL.Path == "/plain" {
				answer(w, r)
				return
			}
			ConnOf(r).Send(r.Context(), toxic, []byte(response), func(whole bool) { decisions <- whole })
		})
		got := post(client, "https://api.shop.test")
		if got != c.want || len(decisions) != 1 || <-decisions != (got == body) {
			t.Errorf("%s: got %q, want %q, decided once and beforehand", c.kind, got, c.want)
		}
		if got := post(client, "https://api.shop.test/plain"); got != body {
			t.Errorf("after %s: got %q", c.kind, got)
		}
	}
}

func TestAnUnreachableFrontTakesNoConnectionUntilItReopens(t *testing.T) {
	f, client := front(t, answer)
	f.Refuse()
	if got := post(client, f.URL()); got != "refused" {
		t.Errorf("got %q, want refused", got)
	}
	if err := f.Stall(); err != nil {
		t.Fatal(err)
	}
	_, err := net.DialTimeout("tcp4", f.Addr(), 100*time.Millisecond)
	if failure, ok := errors.AsType[net.Error](err); !ok || !failure.Timeout() {
		t.Errorf("got %v, want a timeout", err)
	}
	if err := f.Reopen(); err != nil {
		t.Fatal(err)
	}
	if got := post(client, f.URL()); got != body {
		t.Errorf("got %q after reopening", got)
	}
}

func TestARelayIsCutAndRestored(t *testing.T) {
	f, client := front(t, answer)
	relay, err := NewRelay("tcp4", f.Addr())
	if err != nil {
		t.Fatal(err)
	}
	defer relay.Close()
	through := func() bool { return post(client, "http://"+relay.Addr()) == body }
	before := through()
	relay.Cut(true)
	during := through()
	relay.Cut(false)
	if after := through(); !before || during || !after {
		t.Errorf("it passes before, during and after the cut: %v, %v, %v", before, during, after)
	}
}
