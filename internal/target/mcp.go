package target

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/retrydrill/retrydrill/internal/process"
	"github.com/retrydrill/retrydrill/internal/yamlfile"
)

const (
	newestProtocol = "" // the SDK's own choice
	legacyProtocol = "2025-11-25"
)

// startMCP starts the MCP server and checks that it has the tools that the config names.
//
// The SDK falls back to the initialize handshake when a server refuses server/discover. Some older servers
// ignore that call or die of it instead; they are started again, and greeted in the old way from then on.
func (w *Worker) startMCP(ctx context.Context) error {
	t := w.site.target
	if t.config.Target.MCP.Path != "" {
		return w.startMCPOverHTTP(ctx)
	}
	if t.config.Target.MCP.Command == "" {
		return nil
	}
	limit := time.Duration(t.config.Timeouts.Ready)
	if known := t.protocol.Load(); known != nil {
		return w.connect(ctx, *known, limit)
	}
	protocol := newestProtocol
	err := w.connect(ctx, protocol, limit/4)
	if err != nil && ctx.Err() == nil {
		if roles := len(t.config.Target.Start); len(w.lasting) > roles {
			w.discard(w.lasting[roles])
			w.lasting = w.lasting[:roles]
		}
		w.disconnect()
		protocol = legacyProtocol
		err = w.connect(ctx, protocol, limit)
	}
	if err != nil {
		return err
	}
	t.protocol.Store(&protocol)
	return w.checkTools()
}

func (w *Worker) connect(ctx context.Context, protocol string, limit time.Duration) error {
	command := w.site.target.config.Target.MCP.Command
	printed, stdout := io.Pipe()
	running, err := w.spawn(ctx, process.Spec{Command: command, Stdout: stdout, Stderr: w.Log, Interactive: true}, nil)
	if err != nil {
		return err
	}
	w.lasting = append(w.lasting, running)
	messages, forward := io.Pipe()
	go func() {
		<-running.Exited()
		stdout.Close()
	}()
	go sortOutput(printed, forward, w.Log)

	ctx, cancel := withWorkerTime(ctx, limit, w.Look)
	defer cancel()
	session, err := newMCPClient().Connect(ctx, &mcp.IOTransport{Reader: messages, Writer: running.Stdin()}, &mcp.ClientSessionOptions{ProtocolVersion: protocol})
	var tools []*mcp.Tool
	if err == nil {
		tools, err = listTools(ctx, session)
	}
	w.mu.Lock()
	w.session, w.tools = session, tools
	w.mu.Unlock()
	if err == nil {
		return nil
	}
	messages.Close()
	select { // a server that has closed its output is about to exit, and its log tells why
	case <-running.Exited():
	case <-time.After(time.Second):
	}
	return cmp.Or(w.Died(), fmt.Errorf("mcp (%s) was not ready within %s (timeouts.ready): %w", command, limit, cmp.Or(context.Cause(ctx), err)))
}

func newMCPClient() *mcp.Client {
	return mcp.NewClient(&mcp.Implementation{Name: "retrydrill", Version: "1"}, nil)
}

func listTools(ctx context.Context, session *mcp.ClientSession) (tools []*mcp.Tool, _ error) {
	for tool, err := range session.Tools(ctx, nil) {
		if err != nil {
			return nil, err
		}
		tools = append(tools, tool)
	}
	return tools, nil
}

// sortOutput passes on the server's messages, and logs whatever else it prints, which would end the session.
func sortOutput(printed *io.PipeReader, messages *io.PipeWriter, log io.Writer) {
	defer messages.Close()
	defer printed.Close()
	lines := bufio.NewScanner(printed)
	lines.Buffer(nil, 16<<20)
	for lines.Scan() {
		to, line := log, lines.Bytes()
		if bytes.Contains(line, []byte(`"jsonrpc"`)) && json.Valid(line) {
			to = messages
		}
		fmt.Fprintf(to, "%s\n", line)
	}
}

func (w *Worker) disconnect() {
	w.mu.Lock()
	session := w.session
	w.session = nil
	w.mu.Unlock()
	if session != nil {
		session.Close()
	}
}

func (w *Worker) checkTools() error {
	var names []string
	for _, tool := range w.tools {
		names = append(names, tool.Name)
	}
	for key, action := range w.site.target.config.Target.Actions {
		switch {
		case action.Tool == "" || slices.Contains(names, action.Tool):
		case len(names) == 0:
			return fmt.Errorf("%s calls the tool %q, but the MCP server has no tools", key, action.Tool)
		default:
			return fmt.Errorf("%s calls the tool %q, which the MCP server does not have; did you mean %q? (it has: %s)",
				key, action.Tool, yamlfile.Nearest(action.Tool, names), strings.Join(names, ", "))
		}
	}
	return nil
}

// IdempotentTool returns the name of the tool that deliveries call, if it declares idempotentHint.
func (w *Worker) IdempotentTool() string {
	for _, tool := range w.tools {
		if tool.Name == w.site.target.config.Target.Deliver.Tool && tool.Annotations != nil && tool.Annotations.IdempotentHint {
			return tool.Name
		}
	}
	return ""
}

func (w *Worker) callTool(ctx context.Context, name string, arguments json.RawMessage) Reply {
	if w.site.target.config.Target.MCP.Path != "" {
		return w.callOverHTTP(ctx, name, arguments)
	}
	w.mu.Lock()
	session := w.session
	w.mu.Unlock()
	if session == nil {
		return Reply{Ending: Died, How: "no answer"}
	}
	return callIn(ctx, session, name, arguments)
}

func callIn(ctx context.Context, session *mcp.ClientSession, name string, arguments json.RawMessage) Reply {
	if arguments == nil {
		arguments = json.RawMessage("{}")
	}
	answer, err := session.CallTool(ctx, &mcp.CallToolParams{Name: name, Arguments: arguments})
	if refusal, ok := errors.AsType[*jsonrpc.Error](err); ok && !errors.Is(err, mcp.ErrConnectionClosed) {
		return Reply{Ending: Errored, How: "a protocol error", Output: refusal.Message}
	} else if err != nil {
		return Reply{Ending: Died, How: "no answer", Output: err.Error()}
	}
	var output strings.Builder
	for _, content := range answer.Content {
		if text, ok := content.(*mcp.TextContent); ok {
			output.WriteString(text.Text + "\n")
		}
	}
	if answer.StructuredContent != nil {
		_ = json.NewEncoder(&output).Encode(answer.StructuredContent) // it was decoded from JSON
	}
	if answer.IsError {
		return Reply{Ending: Errored, How: "a tool error", Output: output.String()}
	}
	return Reply{Ending: Succeeded, How: "a tool result", Output: output.String()}
}
