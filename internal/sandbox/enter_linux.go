//go:build amd64 || arm64

package sandbox

import (
	"os"
	"os/exec"
	"os/signal"
	"runtime"
	"syscall"

	"golang.org/x/sys/unix"
)

const enteredVariable = "RETRYDRILL_IN_USER_NAMESPACE"

// Enter gives an ordinary user the right to make namespaces. Only a new process can have that, so it runs this program
// again in a user namespace, as the same user. If it did, the caller must exit with that run's code.
func Enter() (exitCode int, ranElsewhere bool) {
	self, err := os.Executable()
	if entered := os.Getenv(enteredVariable) != ""; entered || err != nil || os.Geteuid() == 0 {
		os.Unsetenv(enteredVariable)
		return 0, false
	}
	again := exec.Command(self)
	again.Args, again.Env = os.Args, append(os.Environ(), enteredVariable+"=1")
	again.Stdin, again.Stdout, again.Stderr = os.Stdin, os.Stdout, os.Stderr
	again.SysProcAttr = &syscall.SysProcAttr{
		Cloneflags:  unix.CLONE_NEWUSER,
		UidMappings: []syscall.SysProcIDMap{{ContainerID: os.Geteuid(), HostID: os.Geteuid(), Size: 1}},
		GidMappings: []syscall.SysProcIDMap{{ContainerID: os.Getegid(), HostID: os.Getegid(), Size: 1}},
		AmbientCaps: []uintptr{unix.CAP_SYS_ADMIN, unix.CAP_SYS_CHROOT, unix.CAP_SYS_PTRACE, unix.CAP_NET_ADMIN, unix.CAP_NET_BIND_SERVICE},
		Pdeathsig:   syscall.SIGKILL,
	}
	runtime.LockOSThread() // that signal is sent when the thread ends
	defer runtime.UnlockOSThread()
	stops := make(chan os.Signal, 1)
	signal.Notify(stops, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer signal.Stop(stops)
	if again.Start() != nil { // user namespaces are refused, so the filter will have to do
		return 0, false
	}
	go func() {
		for stop := range stops {
			_ = again.Process.Signal(stop) // it may have ended
		}
	}()
	_ = again.Wait() // the state tells the rest
	if status := again.ProcessState.Sys().(syscall.WaitStatus); status.Signaled() {
		return 128 + int(status.Signal()), true
	}
	return again.ProcessState.ExitCode(), true
}
