package warm

import (
	"fmt"
	"net"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"

	"github.com/retrydrill/retrydrill/internal/trap"
)

// Trial counts the warm starts of each program in one trial, so that each gets another template. Its zero value is ready for use.
type Trial struct {
	// Cold asks for none.
	Cold    bool
	started map[*program]int
}

// Command is a shell that has just been started.
type Command struct {
	Trial  *Trial
	Group  int
	Text   string
	Thread *trap.Thread
	// IsSteady reports whether a variable has the same value in every trial.
	IsSteady func(name string) bool
}

// Offer lets the Python programs of a command start warm, until it is withdrawn.
func (p *Pool) Offer(c Command) (withdraw func()) {
	// A shell that puts a program in the background may signal it by its process id, which is not the fork's.
	if p == nil || strings.Contains(strings.NewReplacer("&&", "", ">&", "").Replace(c.Text), "&") {
		return func() {}
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.offers[c.Group] = &c
	return func() {
		p.mu.Lock()
		defer p.mu.Unlock()
		if p.offers[c.Group] == &c {
			delete(p.offers, c.Group)
		}
	}
}

func (p *Pool) accept() {
	for {
		conn, err := p.listener.AcceptUnix()
		if err != nil {
			return
		}
		p.running.Go(func() {
			defer conn.Close()
			p.serve(conn)
		})
	}
}

// serve reads one message: "start PID ARGUMENTS EXECUTABLE" from a program, or "template NUMBER" from a template that is ready.
func (p *Pool) serve(conn *net.UnixConn) {
	message := make([]byte, 8<<10)
	n, _ := conn.Read(message)
	words := append(strings.SplitN(string(message[:n]), " ", 4), "", "", "")
	number, _ := strconv.Atoi(words[1])
	switch words[0] {
	case "start":
		arguments, _ := strconv.Atoi(words[2])
		p.answer(conn, number, words[3], arguments)
	case "template":
		p.setControl(number, conn)
		_, _ = conn.Read(message) // until it ends
		p.setControl(number, nil)
	}
}

func (p *Pool) setControl(template int, control *net.UnixConn) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if template >= 0 && template < len(p.templates) {
		p.templates[template].control = control
		p.templates[template].settle()
	}
}

// answer tells a program to note its imports, or hands it to a template. Without an answer, it starts cold.
func (p *Pool) answer(conn *net.UnixConn, pid int, executable string, arguments int) {
	group, _ := syscall.Getpgid(pid)
	p.mu.Lock()
	command := p.offers[group]
	p.mu.Unlock()
	if command == nil {
		return
	}
	key, described, err := describe(pid, executable, arguments, command.IsSteady)
	if err != nil {
		return
	}
	switch imports, control := p.choose(command.Trial, key, described); {
	case imports != "":
		_, _ = conn.Write([]byte(imports))
	case control != nil && fork(conn, control, command.Thread):
		p.mu.Lock()
		defer p.mu.Unlock()
		p.forks++
	}
}

func (p *Pool) choose(trial *Trial, key string, described *program) (imports string, control *net.UnixConn) {
	p.mu.Lock()
	defer p.mu.Unlock()
	known := p.programs[key]
	if known == nil && !p.prepared {
		known, p.programs[key] = described, described
		known.imports = filepath.Join(p.dir, fmt.Sprint("imports-", len(p.programs)))
	}
	switch {
	case p.off || known == nil:
		return "", nil
	case known.templates == nil && !p.prepared:
		return known.imports, nil
	case known.templates == nil || trial.Cold:
		return "", nil
	}
	if n := trial.started[known]; n < len(known.templates) {
		if trial.started == nil {
			trial.started = map[*program]int{}
		}
		trial.started[known]++
		return "", known.templates[n].control
	}
	// A further template costs as much as a cold start, so it is made only for a need that has come again.
	if known.missed++; known.missed > 1 && known.templates[len(known.templates)-1].control != nil {
		known.missed = 0
		p.addTemplate(known)
	}
	return "", nil
}

// fork gives a template the program's connection, and adopts the fork once that has put the thread's filter on itself.
func fork(program, template *net.UnixConn, thread *trap.Thread) (adopted bool) {
	syscall.ForkLock.RLock()
	pair, err := syscall.Socketpair(syscall.AF_UNIX, syscall.SOCK_SEQPACKET, 0)
	if err == nil {
		syscall.CloseOnExec(pair[0])
		syscall.CloseOnExec(pair[1])
	}
	syscall.ForkLock.RUnlock()
	if err != nil {
		return false
	}
	file := os.NewFile(uintptr(pair[0]), "fork")
	ours, connErr := net.FileConn(file)
	file.Close()
	if raw, err := program.SyscallConn(); err == nil && connErr == nil {
		_ = raw.Control(func(fd uintptr) {
			_, _, _ = template.WriteMsgUnix(thread.Filter(), syscall.UnixRights(int(fd), pair[1]), nil)
		})
	}
	syscall.Close(pair[1]) // if it was not passed on, the read below ends at once
	if connErr != nil {
		return false
	}
	defer ours.Close()
	text, rights := make([]byte, 32), make([]byte, syscall.CmsgSpace(4))
	n, rightsLength, _, _, _ := ours.(*net.UnixConn).ReadMsgUnix(text, rights)
	messages, _ := syscall.ParseSocketControlMessage(rights[:max(rightsLength, 0)])
	if len(messages) == 0 {
		return false
	}
	listener, _ := syscall.ParseUnixRights(&messages[0])
	pid, _ := strconv.Atoi(string(text[:n]))
	thread.Adopt(pid, listener[0])
	_, err = ours.Write([]byte("adopted"))
	return err == nil
}
