package main

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"log"
	"net/http"
	"os"
)

func mcp(manner string) {
	fmt.Println("a banner that does not belong on stdout")
	for lines := bufio.NewScanner(os.Stdin); lines.Scan(); {
		fmt.Print(answerMCP(lines.Bytes(), manner))
	}
}

func mcpOverHTTP(w http.ResponseWriter, r *http.Request) {
	message, _ := io.ReadAll(r.Body)
	answer := answerMCP(message, "")
	if w.Header().Set("Content-Type", "application/json"); answer == "" {
		w.WriteHeader(http.StatusAccepted)
	}
	io.WriteString(w, answer)
}

// answerMCP puts the message's id in the key if KEY is "rpc".
func answerMCP(message []byte, manner string) string {
	var call struct {
		ID     json.RawMessage
		Method string
		Params struct{ Arguments operation }
	}
	if json.Unmarshal(message, &call) != nil || call.ID == nil {
		return ""
	}
	answer := func(field, value string) string {
		return fmt.Sprintf(`{"jsonrpc": "2.0", "id": %s, %q: %s}`+"\n", call.ID, field, value)
	}
	if os.Getenv("KEY") == "rpc" {
		call.Params.Arguments.salt = string(call.ID)
	}
	switch {
	case call.Method == "initialize":
		return answer("result", `{"protocolVersion": "2024-11-05", "capabilities": {"tools": {}}, "serverInfo": {"name": "shop", "version": "1"}}`)
	case call.Method == "tools/list":
		return answer("result", `{"tools": [{"name": "place_order", "inputSchema": {"type": "object"}, "annotations": {"idempotentHint": true}}]}`)
	case call.Method == "tools/call":
		return answer("result", fmt.Sprintf(`{"content": [{"type": "text", "text": %q}]}`, order(call.Params.Arguments)))
	case manner == "frail":
		log.Fatal("unknown method ", call.Method)
	case manner != "deaf":
		return answer("error", `{"code": -32601, "message": "Method not found"}`)
	}
	return ""
}
