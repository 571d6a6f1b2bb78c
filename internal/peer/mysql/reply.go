package mysql

import (
	"encoding/binary"
	"slices"
	"strconv"

	"github.com/go-mysql-org/go-mysql/mysql"

	"github.com/retrydrill/retrydrill/internal/history"
)

// reply is what the server sends for one command. It is read to its end even if the client has gone,
// since the history needs to know what became of the statement.
type reply struct {
	connection *connection
	// withheld is set if the client is to get none of it before the gates have let it pass.
	withheld bool
	pending  []message
	size     int
}

// outcome is how one query ended.
type outcome struct {
	// rows counts those that were returned or changed.
	rows   int
	status uint16
	// failure is nil unless the query failed. The status is then unknown.
	failure *mysql.MyError
}

// next reads a message. The last one stays pending until deliver, however long the reply is.
func (r *reply) next() (message, error) {
	const longestPending, longestWithheld = 64 << 10, 4 << 20
	if r.size > longestWithheld || (!r.withheld && r.size > longestPending) {
		r.deliver()
	}
	m, err := r.connection.server.read()
	if err == nil {
		r.pending, r.size = append(r.pending, m), r.size+len(m.payload)
	}
	return m, err
}

func (r *reply) deliver() {
	_ = r.connection.client.write(r.pending...) // readClient notices a client that has gone
	r.pending, r.size = nil, 0
}

// refuse makes the reply an error of the relay's own.
func (r *reply) refuse(command message, e *mysql.MyError) history.Result {
	payload := slices.Concat(binary.LittleEndian.AppendUint16([]byte{mysql.ERR_HEADER}, e.Code), []byte("#"+e.State+e.Message))
	r.pending = []message{{command.sequence + 1 + uint8(len(command.payload)/mysql.MaxPayloadLen), payload}}
	return history.Result{Text: e.Message, Code: strconv.Itoa(int(e.Code))}
}

// readResults reads the reply to a query or an execution, which has several results for several queries or a CALL.
func (r *reply) readResults() (outcomes []outcome, err error) {
	for {
		o, err := r.readResult()
		if err != nil {
			return nil, err
		}
		if outcomes = append(outcomes, o); o.status&mysql.SERVER_MORE_RESULTS_EXISTS == 0 {
			return outcomes, nil
		}
	}
}

func (r *reply) readResult() (outcome, error) {
	m, err := r.next()
	switch {
	case err != nil:
		return outcome{}, err
	case m.is(mysql.OK_HEADER):
		return readOK(m.payload), nil
	case m.is(mysql.ERR_HEADER):
		return readError(m.payload), nil
	case m.is(mysql.LocalInFile_HEADER):
		r.connection.unfollowed("the rows of a LOAD DATA LOCAL")
		for r.deliver(); len(m.payload) > 0; {
			if m, err = r.connection.passFromClient(); err != nil {
				return outcome{}, err
			}
		}
		return r.readResult()
	}
	columns, err := r.readList()
	if err != nil || columns.failure != nil {
		return columns, err
	}
	if columns.status&mysql.SERVER_STATUS_CURSOR_EXISTS != 0 {
		r.connection.unfollowed("the rows of a cursor")
		return outcome{status: columns.status}, nil
	}
	return r.readList()
}

// readList reads columns or rows up to their end.
func (r *reply) readList() (outcome, error) {
	const eofLength = 5
	for rows := 0; ; rows++ {
		m, err := r.next()
		switch {
		case err != nil:
			return outcome{}, err
		case m.is(mysql.ERR_HEADER):
			return readError(m.payload), nil
		case m.is(mysql.EOF_HEADER) && len(m.payload) == eofLength:
			return outcome{rows: rows, status: binary.LittleEndian.Uint16(m.payload[3:])}, nil
		}
	}
}

// readPrepared reads the reply to COM_STMT_PREPARE. The id is 0 if the server refused.
func (r *reply) readPrepared() (id uint32, parameters int, err error) {
	const length = 9
	m, err := r.next()
	if err != nil || !m.is(mysql.OK_HEADER) || len(m.payload) < length {
		return 0, 0, err
	}
	columns, parameters := int(binary.LittleEndian.Uint16(m.payload[5:])), int(binary.LittleEndian.Uint16(m.payload[7:]))
	for _, count := range []int{parameters, columns} {
		if count > 0 && err == nil {
			_, err = r.readList()
		}
	}
	return binary.LittleEndian.Uint32(m.payload[1:]), parameters, err
}

func readOK(payload []byte) outcome {
	var body [20]byte // room for two integers and the status, so that a short message reads as zeros
	copy(body[:], payload[1:])
	rows, _, first := mysql.LengthEncodedInt(body[:])
	_, _, second := mysql.LengthEncodedInt(body[first:])
	return outcome{rows: int(rows), status: binary.LittleEndian.Uint16(body[first+second:])}
}

func readError(payload []byte) outcome {
	var head [9]byte // the kind, the code, # and the SQLSTATE
	length := copy(head[:], payload)
	return outcome{failure: &mysql.MyError{Code: binary.LittleEndian.Uint16(head[1:]), Message: string(payload[length:])}}
}
