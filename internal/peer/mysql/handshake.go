package mysql

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"

	"github.com/go-mysql-org/go-mysql/mysql"
)

// unoffered are the capabilities that would hide statements or change the form of replies. The relay tells each side
// that the other lacks them. All the rest of the handshake is between the client and the real server.
const unoffered = mysql.CLIENT_SSL | mysql.CLIENT_COMPRESS | mysql.CLIENT_ZSTD_COMPRESSION_ALGORITHM |
	mysql.CLIENT_DEPRECATE_EOF | mysql.CLIENT_QUERY_ATTRIBUTES | mysql.CLIENT_OPTIONAL_RESULTSET_METADATA

var errHandshake = errors.New("the handshake failed")

// handshake relays the start of a connection, and notes the id that the server gave it.
func (c *connection) handshake() error {
	greeting, err := c.server.read()
	if err != nil {
		return err
	}
	id, ok := narrowGreeting(greeting.payload)
	if err := c.client.write(greeting); err != nil || !ok {
		return errHandshake
	}
	c.id = fmt.Sprint(id)
	response, open := <-c.fromClient
	if !open || !narrowResponse(response.payload) {
		return errHandshake
	}
	if !bytes.Contains(response.payload, []byte(c.database.name)) {
		return c.logIn(response)
	}
	if err := c.server.write(response); err != nil {
		return err
	}
	return c.authenticate()
}

// authenticate relays the server's challenges and the client's answers, until the server has decided.
func (c *connection) authenticate() error {
	for {
		m, err := c.server.read()
		if err == nil {
			err = c.client.write(m)
		}
		switch {
		case err != nil:
			return err
		case m.is(mysql.ERR_HEADER):
			return errHandshake
		case m.is(mysql.OK_HEADER):
			c.session = session{status: readOK(m.payload).status}
			return nil
		case bytes.Equal(m.payload, []byte{mysql.MORE_DATE_HEADER, mysql.CACHE_SHA2_FAST_AUTH}):
			continue
		}
		if _, err := c.passFromClient(); err != nil {
			return err
		}
	}
}

// narrowGreeting removes the unoffered capabilities, and MariaDB's extended ones, from the server's first message.
func narrowGreeting(payload []byte) (id uint32, ok bool) {
	const version, lowFlags, highFlags, extendedFlags, length = 10, 13, 18, 27, 31
	_, rest, _ := bytes.Cut(payload, []byte{0})
	if len(rest) < length || payload[0] != version {
		return 0, false
	}
	binary.LittleEndian.PutUint16(rest[lowFlags:], binary.LittleEndian.Uint16(rest[lowFlags:])&^uint16(unoffered&0xffff))
	binary.LittleEndian.PutUint16(rest[highFlags:], binary.LittleEndian.Uint16(rest[highFlags:])&^uint16(unoffered>>16))
	clear(rest[extendedFlags:length])
	return binary.LittleEndian.Uint32(rest), true
}

// narrowResponse does the same to the client's first message. One without a user's name is a request for TLS.
func narrowResponse(payload []byte) (ok bool) {
	const extendedFlags, user = 28, 32
	if len(payload) <= user {
		return false
	}
	flags := binary.LittleEndian.Uint32(payload)
	binary.LittleEndian.PutUint32(payload, flags&^unoffered)
	clear(payload[extendedFlags:user])
	return flags&mysql.CLIENT_PROTOCOL_41 != 0
}
