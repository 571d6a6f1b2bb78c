// Package source finds the line of the target's own code that sent a request, and adds nothing to the request.
//
// A hook is preloaded into Python and Node. Just before a request is written to a socket, the hook appends a note to a file
// of the trial. So the note is there when the request arrives, and the connection's two ports join them.
package source

import (
	_ "embed"
	"errors"
	"os"
	"path/filepath"
)

const pythonFile, nodeFile = "retrydrill_source.py", "source.cjs"

var (
	//go:embed retrydrill_source.py
	pythonHook []byte
	//go:embed source.cjs
	nodeHook []byte
)

// WriteHooks writes the hooks to a folder. Python's is loaded by the sitecustomize.py in that folder.
func WriteHooks(dir string) error {
	return errors.Join(
		os.WriteFile(filepath.Join(dir, pythonFile), pythonHook, 0o644),
		os.WriteFile(filepath.Join(dir, nodeFile), nodeHook, 0o644),
	)
}

// NodeOption returns the part of NODE_OPTIONS that loads the hook from that folder.
func NodeOption(dir string) string { return `--require "` + filepath.Join(dir, nodeFile) + `"` }
