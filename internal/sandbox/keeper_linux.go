//go:build amd64 || arm64

package sandbox

import (
	"context"
	"debug/elf"
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/prometheus/procfs"
	"golang.org/x/sys/unix"

	"github.com/retrydrill/retrydrill/internal/process"
)

// A container cannot join a namespace that the harness made, and only root can enter a container's. So a keeper holds
// the namespace: this program, in a container without a network. It makes sockets there, and hands them to the harness.

const keeperVariable, keeperDir = "RETRYDRILL_KEEPER", "/.retrydrill"

func init() {
	if path := os.Getenv(keeperVariable); path != "" {
		fmt.Fprintln(os.Stderr, keep(path))
		os.Exit(1)
	}
}

// keep answers each two bytes, a family and a style, with such a socket.
func keep(path string) error {
	harness, err := net.DialUnix("unix", nil, &net.UnixAddr{Name: path})
	for wanted := make([]byte, 2); err == nil; {
		var fd int
		if _, err = harness.Read(wanted); err != nil {
			break
		}
		if fd, err = newSocket(int(wanted[0]), int(wanted[1])); err != nil {
			_, err = harness.Write([]byte{0})
			continue
		}
		_, _, err = harness.WriteMsgUnix([]byte{1}, unix.UnixRights(fd), nil)
		unix.Close(fd)
	}
	return err
}

type keeper struct {
	process.Process
	conn *net.UnixConn
}

func (k keeper) Close() error {
	k.Process.Close()
	return k.conn.Close()
}

func (k keeper) socket(family, style int) (int, error) {
	if _, err := k.conn.Write([]byte{byte(family), byte(style)}); err != nil {
		return 0, err
	}
	control := make([]byte, unix.CmsgSpace(4))
	_, size, _, _, err := k.conn.ReadMsgUnix(make([]byte, 1), control)
	if messages, _ := unix.ParseSocketControlMessage(control[:size]); len(messages) == 1 {
		if fds, _ := unix.ParseUnixRights(&messages[0]); len(fds) == 1 {
			return fds[0], nil
		}
	}
	return 0, errors.Join(errors.New("no socket could be made in the container's network"), err)
}

func (c *Cell) openKept(ctx context.Context, image *process.Image) error {
	dir, err := os.MkdirTemp(c.site.guard.options.Dir, "")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	folder, err := os.Open(dir)
	if err != nil {
		return err
	}
	defer folder.Close()
	// A socket's path must be short.
	door, err := net.ListenUnix("unix", &net.UnixAddr{Name: fmt.Sprintf("/proc/self/fd/%d/door", folder.Fd())})
	if err != nil {
		return err
	}
	defer door.Close()
	command, binds, err := selfInContainer()
	if err != nil {
		return err
	}
	log := &process.Tail{Limit: 1 << 10}
	running, name, err := image.Keep(ctx, command, keeperVariable+"=/.door/door", append(binds, dir+":/.door"), log)
	if err != nil {
		return err
	}
	go func() {
		<-running.Exited()
		_ = door.SetDeadline(time.Now()) // it is closed if the keeper came
	}()
	conn, err := door.AcceptUnix()
	if err != nil {
		running.Close()
		return fmt.Errorf("its keeper ended: %s", strings.TrimSpace(log.String()))
	}
	k := keeper{running, conn}
	c.network, c.container = &network{socket: k.socket, helper: k}, name
	return nil
}

// selfInContainer returns how to run this program in any image, with the libraries that it has loaded here.
func selfInContainer() (command, binds []string, _ error) {
	program, err := os.Executable()
	if err != nil {
		return nil, nil, err
	}
	self, err := procfs.Self()
	if err != nil {
		return nil, nil, err
	}
	mappings, err := self.ProcMaps()
	command, binds = []string{keeperDir + "/keeper"}, []string{program + ":" + keeperDir + "/keeper:ro"}
	for _, m := range mappings {
		if !m.Perms.Execute || !filepath.IsAbs(m.Pathname) || m.Pathname == program {
			continue
		}
		name := libraryName(m.Pathname)
		binds = append(binds, m.Pathname+":"+keeperDir+"/"+name+":ro")
		if strings.HasPrefix(filepath.Base(m.Pathname), "ld-") {
			command = append([]string{keeperDir + "/" + name, "--library-path", keeperDir}, command...)
		}
	}
	return command, binds, err
}

// libraryName returns the name by which programs ask for a library.
func libraryName(path string) string {
	if file, err := elf.Open(path); err == nil {
		defer file.Close()
		if names, _ := file.DynString(elf.DT_SONAME); len(names) > 0 {
			return names[0]
		}
	}
	return filepath.Base(path)
}
