//go:build amd64 || arm64

package sandbox

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"sync"

	"golang.org/x/sys/unix"

	"github.com/retrydrill/retrydrill/internal/trap"
)

// mounts is the run's mount namespace. In it, some of the system's files are covered by the run's own. Nothing changes outside it.
type mounts struct {
	namespace *os.File
	dir       string

	mu sync.Mutex
	// seen has the files that have been looked at as bundles of certificates.
	seen map[string]bool
}

var hostsLine = regexp.MustCompile(`(?m)^hosts:.*$`)

func newMounts(dir string) (m *mounts, err error) {
	m = &mounts{dir: dir, seen: map[string]bool{}}
	machine, _ := os.Hostname()
	lookups, _ := os.ReadFile("/etc/nsswitch.conf") // without one, the C library asks the files and DNS anyway
	trap.Isolated(func() {
		if err = unix.Unshare(unix.CLONE_NEWNS); err != nil {
			return
		}
		if err = unix.Mount("", "/", "", unix.MS_REC|unix.MS_SLAVE, ""); err != nil {
			return
		}
		err = errors.Join(
			m.cover("/etc/resolv.conf", []byte("nameserver 127.0.0.1\n")),
			m.cover("/etc/hosts", []byte("127.0.0.1 localhost "+machine+"\n::1 ip6-localhost\n")),
			m.cover("/etc/nsswitch.conf", hostsLine.ReplaceAll(lookups, []byte("hosts: files dns"))),
		)
		if err == nil {
			m.namespace, err = os.Open("/proc/thread-self/ns/mnt")
		}
	})
	if err != nil {
		return nil, fmt.Errorf("making a mount namespace: %w", err)
	}
	return m, nil
}

// cover gives a file other content, if it exists. The calling thread must be in the namespace.
func (m *mounts) cover(path string, content []byte) error {
	file, err := os.CreateTemp(m.dir, "*-"+filepath.Base(path))
	if err != nil {
		return err
	}
	_, err = file.Write(content)
	if err = errors.Join(err, file.Chmod(0o644), file.Close()); err != nil {
		return err
	}
	if err := unix.Mount(file.Name(), path, "", unix.MS_BIND, ""); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// enter puts the calling thread into the namespace for good.
func (m *mounts) enter() error {
	if err := unix.Unshare(unix.CLONE_FS); err != nil {
		return err
	}
	return unix.Setns(int(m.namespace.Fd()), unix.CLONE_NEWNS)
}

func (m *mounts) close() { m.namespace.Close() }
