package mysql

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/go-mysql-org/go-mysql/mysql"
)

// preparedStatements are a session's, by their ids. Their text is sent only once.
type preparedStatements struct {
	byID map[uint32]*prepared
	last uint32
}

type prepared struct {
	query      query
	parameters int
	// types has two bytes for each parameter. A client sends them only when they change.
	types []byte
	// longData has the values that were sent ahead of the next execution.
	longData map[int][]byte
}

func (all *preparedStatements) add(id uint32, parameters int, queries []query) {
	if all.last = id; id == 0 || len(queries) == 0 {
		return
	}
	if all.byID == nil {
		all.byID = map[uint32]*prepared{}
	}
	all.byID[id] = &prepared{query: queries[0], parameters: parameters, longData: map[int][]byte{}}
}

// idIn returns the id that a command's body begins with, or 0.
func (all *preparedStatements) idIn(body []byte) uint32 {
	if len(body) < 4 {
		return 0
	}
	if id := binary.LittleEndian.Uint32(body); id != math.MaxUint32 {
		return id
	}
	return all.last // MariaDB's clients may execute a statement before they know its id
}

func (all *preparedStatements) close(body []byte) { delete(all.byID, all.idIn(body)) }

func (all *preparedStatements) reset(body []byte) {
	if p := all.byID[all.idIn(body)]; p != nil {
		clear(p.longData)
	}
}

func (all *preparedStatements) addLongData(body []byte) {
	const data = 6
	if p := all.byID[all.idIn(body)]; p != nil && len(body) >= data {
		i := int(binary.LittleEndian.Uint16(body[4:]))
		p.longData[i] = append(p.longData[i], body[data:]...)
	}
}

// execute returns the query that a COM_STMT_EXECUTE runs, with its bound values. One that cannot be read is for the server to refuse.
func (all *preparedStatements) execute(body []byte) []query {
	const parameters = 9
	p := all.byID[all.idIn(body)]
	if p == nil || len(body) < parameters {
		return nil
	}
	defer clear(p.longData)
	q := p.query
	q.values = slices.Concat(p.boundValues(body[parameters:]), q.values)
	return []query{q}
}

// boundValues returns none if they cannot be read.
func (p *prepared) boundValues(data []byte) (values []string) {
	nulls := (p.parameters + 7) / 8
	if p.parameters == 0 || len(data) <= nulls {
		return nil
	}
	isNull, hasTypes, data := data[:nulls], data[nulls] == 1, data[nulls+1:]
	if hasTypes && len(data) >= 2*p.parameters {
		p.types, data = bytes.Clone(data[:2*p.parameters]), data[2*p.parameters:]
	}
	if p.types == nil {
		return nil
	}
	// Values are encoded as in a row of a result, which the library can read. A row has a header, and two more bits in its map of nulls.
	row := make(mysql.RowData, 1+(p.parameters+7+2)/8)
	columns := make([]*mysql.Field, p.parameters)
	for i := range columns {
		columns[i] = &mysql.Field{Type: p.types[2*i]}
		if p.types[2*i+1]&mysql.PARAM_UNSIGNED != 0 {
			columns[i].Flag = mysql.UNSIGNED_FLAG
		}
		if _, isLong := p.longData[i]; isLong || isNull[i/8]&(1<<(i%8)) != 0 {
			row[1+(i+2)/8] |= 1 << ((i + 2) % 8)
		}
	}
	parsed, err := append(row, data...).ParseBinary(columns, nil)
	if err != nil {
		return nil
	}
	for i := range parsed {
		if long, isLong := p.longData[i]; isLong {
			values = append(values, shown(string(long)))
		} else {
			values = append(values, shown(textOf(&parsed[i])))
		}
	}
	return values
}

// shown leaves text as it is, and puts a short binary value, which is likely an id, in hex.
func shown(value string) string {
	const longestInHex = 16
	isText := utf8.ValidString(value) && !strings.ContainsFunc(value, func(r rune) bool { return unicode.IsControl(r) && !unicode.IsSpace(r) })
	if !isText && len(value) <= longestInHex {
		return fmt.Sprintf(`\x%x`, value)
	}
	return value
}
