package yamlfile

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"syscall"
	"time"

	"go.yaml.in/yaml/v3"
)

const maxSize = 1 << 20

// pipeLimits say how long a pipe may take to get a writer, and to end.
type pipeLimits struct{ writer, end time.Duration }

// Read parses a file of one YAML document and returns its top node. Errors do not name the file.
func Read(path string) (*yaml.Node, error) {
	text, err := ReadText(path)
	if err != nil {
		return nil, err
	}
	return Parse(text)
}

// ReadText returns the text of a file or a pipe, for Parse. Errors do not name the file.
func ReadText(path string) ([]byte, error) {
	text, err := readText(path, pipeLimits{writer: 2 * time.Second, end: 30 * time.Second})
	if named, ok := errors.AsType[*fs.PathError](err); ok {
		return nil, named.Err
	}
	return text, err
}

func readText(path string, limits pipeLimits) ([]byte, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	var file io.ReadCloser
	if info.Mode().Type() == fs.ModeNamedPipe {
		file, err = openPipe(path, limits)
	} else {
		file, err = os.Open(path)
	}
	if err != nil {
		return nil, err
	}
	defer file.Close()
	text, err := io.ReadAll(io.LimitReader(file, maxSize+1))
	if err != nil {
		return nil, err
	}
	if len(text) > maxSize {
		return nil, errors.New("the file is larger than the limit of 1 MiB")
	}
	return text, nil
}

// A pipe reads a FIFO within limits. An os.File cannot: opening one waits for a writer without end,
// and macOS gives it no deadlines.
type pipe struct {
	fd        int
	limits    pipeLimits
	opened    time.Time
	hadWriter bool
}

func openPipe(path string, limits pipeLimits) (*pipe, error) {
	fd, err := syscall.Open(path, syscall.O_RDONLY|syscall.O_NONBLOCK|syscall.O_CLOEXEC, 0)
	if err != nil {
		return nil, err
	}
	return &pipe{fd: fd, limits: limits, opened: time.Now()}, nil
}

func (p *pipe) Read(buffer []byte) (int, error) {
	for {
		waited := time.Since(p.opened)
		switch n, err := syscall.Read(p.fd, buffer); {
		case errors.Is(err, syscall.EAGAIN): // there is a writer, and it is silent
			p.hadWriter = true
		case err != nil:
			return 0, err
		case n > 0:
			p.hadWriter = true
			return n, nil
		case p.hadWriter:
			return 0, io.EOF
		case waited >= p.limits.writer:
			return 0, fmt.Errorf("it is a pipe, and nothing wrote to it within the limit of %s; name a file", p.limits.writer)
		}
		if waited >= p.limits.end {
			return 0, fmt.Errorf("it is a pipe, and its writer did not close it within the limit of %s; name a file", p.limits.end)
		}
		time.Sleep(10 * time.Millisecond)
	}
}

func (p *pipe) Close() error { return syscall.Close(p.fd) }
