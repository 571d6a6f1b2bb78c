//go:build amd64 || arm64

package sandbox

import (
	"bytes"
	"crypto/x509"
	"encoding/pem"
	"os"
	"path/filepath"
	"slices"

	"golang.org/x/sys/unix"

	"github.com/retrydrill/retrydrill/internal/trap"
)

// Some SDKs trust only a bundle of certificates that they bring along. When a program is about to read one, the run's CA
// is added to it, inside the mount namespace. It stays so for the rest of the run.

func (c *Cell) trustHandler() trap.Handler {
	return trap.Handler{Rules: []trap.Rule{trap.On(unix.SYS_OPENAT, trap.Masked(2, unix.O_ACCMODE|unix.O_DIRECTORY, unix.O_RDONLY))}, Handle: c.opening}
}

func (c *Cell) opening(call trap.Call) trap.Answer {
	if path := call.Path(); slices.Contains([]string{".pem", ".crt", ".cer", ".ca-bundle"}, filepath.Ext(path)) {
		c.site.guard.mounts.trust(path, c.site.guard.options.Authority)
	}
	return trap.Answer{}
}

// trust adds a CA to a file, if that is a bundle of CAs. If it fails, the client will say that it does not trust the fake.
func (m *mounts) trust(path string, authority []byte) {
	const longest = 4 << 20
	m.mu.Lock()
	defer m.mu.Unlock()
	path, err := filepath.EvalSymlinks(path)
	if err != nil || m.seen[path] {
		return
	}
	m.seen[path] = true
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || info.Size() > longest {
		return
	}
	if bundle, _ := os.ReadFile(path); isBundle(bundle) && !bytes.Contains(bundle, authority) {
		trap.Isolated(func() {
			if m.enter() == nil {
				_ = m.cover(path, slices.Concat(bundle, []byte("\n"), authority))
			}
		})
	}
}

// isBundle tells a list of CAs from a server's own certificate or key.
func isBundle(content []byte) bool {
	first, _ := pem.Decode(content)
	if first == nil || first.Type != "CERTIFICATE" || bytes.Contains(content, []byte("PRIVATE KEY")) {
		return false
	}
	certificate, err := x509.ParseCertificate(first.Bytes)
	return err != nil || certificate.IsCA || certificate.Version < 3 // old roots say nothing, and some no longer parse
}
