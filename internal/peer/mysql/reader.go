package mysql

import (
	"context"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/go-mysql-org/go-mysql/client"
	"github.com/go-mysql-org/go-mysql/mysql"

	"github.com/retrydrill/retrydrill/internal/peer"
)

func (*database) Placeholder(int) string { return "?" }

func (d *database) Row(ctx context.Context, sql string, args []string) (map[string]json.RawMessage, error) {
	result, err := d.read(ctx, sql, args)
	if err != nil || len(result.Values) == 0 {
		return nil, err
	}
	row := map[string]json.RawMessage{}
	for i, column := range result.Fields {
		row[string(column.Name)] = asJSON(column, &result.Values[0][i])
	}
	return row, nil
}

func (d *database) Rows(ctx context.Context, sql string, args []string, most int) (rows []string, err error) {
	result, err := d.read(ctx, sql, args, "SET lock_wait_timeout = 0, innodb_lock_wait_timeout = 0") // MySQL makes that a second
	if refusal, ok := errors.AsType[*mysql.MyError](err); ok && refusal.Code == mysql.ER_LOCK_WAIT_TIMEOUT {
		return nil, peer.ErrLocked
	}
	if err != nil {
		return nil, err
	}
	for _, values := range result.Values[:min(most, len(result.Values))] {
		var members []string
		for i, column := range result.Fields {
			name, _ := json.Marshal(string(column.Name)) // a string always encodes
			members = append(members, fmt.Sprintf("%s:%s", name, asJSON(column, &values[i])))
		}
		rows = append(rows, "{"+strings.Join(members, ",")+"}")
	}
	return rows, nil
}

// read runs a query read-only and at the trial's time, past the relays.
func (d *database) read(ctx context.Context, sql string, args []string, settings ...string) (*mysql.Resultset, error) {
	settings = append(settings, "SET SESSION TRANSACTION ISOLATION LEVEL READ COMMITTED, READ ONLY")
	if now := d.clock.setting(); now != "" {
		settings = append(settings, now)
	}
	values := make([]any, len(args))
	for i, arg := range args {
		values[i] = arg
	}
	rows := &mysql.Resultset{}
	err := d.server.session(ctx, d.name, func(conn *client.Conn) error {
		if err := execute(conn, settings...); err != nil {
			return err
		}
		result, err := conn.Execute(sql, values...)
		if err == nil && result.HasResultset() {
			rows = result.Resultset
		}
		return err
	})
	return rows, err
}

func asJSON(column *mysql.Field, value *mysql.FieldValue) json.RawMessage {
	text := textOf(value)
	switch {
	case value.Type == mysql.FieldValueTypeNull:
		return json.RawMessage("null")
	case value.Type == mysql.FieldValueTypeSigned || value.Type == mysql.FieldValueTypeUnsigned || column.Type == mysql.MYSQL_TYPE_JSON:
		return json.RawMessage(text)
	}
	if !utf8.ValidString(text) { // such as a UUID in a BINARY(16)
		text = hex.EncodeToString([]byte(text))
	}
	encoded, _ := json.Marshal(text) // a string always encodes
	return encoded
}

func textOf(value *mysql.FieldValue) string {
	if value.Type == mysql.FieldValueTypeString {
		return string(value.AsString())
	}
	return value.String()
}

// texts runs one of the harness's own queries, and returns each row's values as text.
func texts(conn *client.Conn, sql string, args ...any) (rows [][]string, err error) {
	result, err := conn.Execute(sql, args...)
	if err != nil {
		return nil, err
	}
	for _, values := range result.Values {
		row := make([]string, len(values))
		for i := range values {
			row[i] = textOf(&values[i])
		}
		rows = append(rows, row)
	}
	return rows, nil
}
