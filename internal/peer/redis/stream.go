package redis

import (
	"bufio"
	"io"
	"strings"

	"github.com/mediocregopher/radix/v4/resp"
	"github.com/mediocregopher/radix/v4/resp/resp3"
	"github.com/tidwall/redcon"
)

// readCommands hands on what a client sends, until it hangs up or breaks the protocol.
func readCommands(client io.Reader, commands chan<- command) {
	for reader := redcon.NewReader(client); ; {
		read, err := reader.ReadCommand()
		if err != nil {
			return
		}
		c := command{name: strings.ToUpper(string(read.Args[0])), raw: read.Raw}
		for _, arg := range read.Args[1:] {
			c.words = append(c.words, string(arg))
		}
		commands <- c
	}
}

// readMessages hands on what the server sends, in either version of the protocol, until it hangs up.
func readMessages(server io.Reader, messages chan<- resp3.RawMessage) {
	for reader, options := bufio.NewReaderSize(server, 16<<10), resp.NewOpts(); ; {
		var message resp3.RawMessage
		if message.UnmarshalRESP(reader, options) != nil {
			return
		}
		messages <- message
	}
}
