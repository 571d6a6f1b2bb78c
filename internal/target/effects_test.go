package target

import (
	"slices"
	"strings"
	"testing"

	"github.com/retrydrill/retrydrill/internal/config"
	"github.com/retrydrill/retrydrill/internal/history"
)

func TestReadRows(t *testing.T) {
	command, get := &config.Action{Command: "list"}, &config.Action{Method: "GET"}
	for _, row := range []struct {
		action  *config.Action
		reply   Reply
		ids     []string
		failure string
	}{
		{command, Reply{Ending: Succeeded, Output: "a 1\r\n\n  \n{\"n\": 5, \"id\": 7}"}, []string{"a 1", "7"}, ""},
		{command, Reply{Ending: Succeeded}, nil, ""},
		{command, Reply{Ending: NotFound}, nil, ""},
		{command, Reply{Ending: Errored, How: "exit 2", Output: "a"}, nil, "it ended with exit 2"},
		{command, Reply{Ending: Succeeded, Output: strings.Repeat("a\n", 2*history.MaxRows)}, slices.Repeat([]string{"a"}, history.MaxRows), ""},
		{get, Reply{Ending: Succeeded, Output: `[{"ref": "x", "n": 1}, "y", 3, {}]`}, []string{"x", "y", "3", "{}"}, ""},
		{get, Reply{Ending: Succeeded, Output: "null"}, nil, ""},
		{get, Reply{Ending: NotFound, Output: "no such order"}, nil, ""},
		{get, Reply{Ending: Succeeded, Output: `{"data": []}`}, nil, "is not a JSON array"},
		{get, Reply{Ending: Succeeded, Output: `[1, 2`}, nil, "is not a JSON array"},
		{get, Reply{Ending: Succeeded}, nil, "is not a JSON array"},
		{get, Reply{Ending: Errored, How: "HTTP 500", Output: "[]"}, nil, "HTTP 500"},
	} {
		rows, err := ReadRows(row.action, row.reply)
		var ids []string
		for _, text := range rows {
			ids = append(ids, RowID(text))
		}
		if !slices.Equal(ids, row.ids) || (err == nil) != (row.failure == "") || (err != nil && !strings.Contains(err.Error(), row.failure)) {
			t.Errorf("%.80q gives %.80q and %v; want %.80q and %q", row.reply.Output, ids, err, row.ids, row.failure)
		}
	}
}
