package mysql

import (
	"bytes"
	"encoding/binary"
	"slices"

	"github.com/go-mysql-org/go-mysql/mysql"
)

// logIn is for a client that does not name the trial's database. It has its own settings, and so its own user and password.
// It is logged in to the trial's database, whatever they are.
func (c *connection) logIn(response message) error {
	const userAt = 32
	server, own := c.database.server, slices.Clone(response.payload[:userAt])
	flags := binary.LittleEndian.Uint32(own)
	binary.LittleEndian.PutUint32(own, flags&^mysql.CLIENT_CONNECT_ATTRS|mysql.CLIENT_CONNECT_WITH_DB|mysql.CLIENT_PLUGIN_AUTH|mysql.CLIENT_SECURE_CONNECTION)
	// With a method that it does not know, the server says which one the user has.
	own = append(own, server.user+"\x00"+"\x00"+c.database.name+"\x00"+"retrydrill\x00"...)
	for next := (message{response.sequence, own}); ; {
		if err := c.server.write(next); err != nil {
			return err
		}
		m, err := c.server.read()
		if err == nil && bytes.Equal(m.payload, []byte{mysql.MORE_DATE_HEADER, mysql.CACHE_SHA2_FAST_AUTH}) {
			m, err = c.server.read()
		}
		if err != nil {
			return err
		}
		if m.is(mysql.EOF_HEADER) {
			next = message{m.sequence + 1, proof(m.payload[1:], server.password)}
			continue
		}
		if err := c.client.write(message{response.sequence + 1, m.payload}); err != nil || !m.is(mysql.OK_HEADER) {
			return errHandshake
		}
		c.session = session{status: readOK(m.payload).status}
		return nil
	}
}

// proof answers a server's request to switch to a method of authentication.
func proof(request []byte, password string) []byte {
	const saltLength = 20
	method, salt, _ := bytes.Cut(request, []byte{0})
	if salt = salt[:min(len(salt), saltLength)]; string(method) == mysql.AUTH_CACHING_SHA2_PASSWORD {
		return mysql.CalcCachingSha2Password(salt, []byte(password))
	}
	return mysql.CalcNativePassword(salt, []byte(password))
}
