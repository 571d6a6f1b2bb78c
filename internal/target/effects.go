package target

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/retrydrill/retrydrill/internal/config"
	"github.com/retrydrill/retrydrill/internal/history"
)

// Query lists own effects with an sql action. It needs no process of the worker's, only its variables.
func (w *Worker) Query(ctx context.Context, action *config.Action, extra config.Variables) ([]string, error) {
	sql, args := action.Query(w.variables(extra), w.site.database.Placeholder)
	return w.site.database.Rows(ctx, sql, args, history.MaxRows)
}

// ReadRows returns the own effects in the reply to a command or an http action: a line each, or an element each.
// As with a status, 404 and exit 1 without a word mean that there are none.
func ReadRows(action *config.Action, reply Reply) (rows []string, err error) {
	output := strings.TrimSpace(reply.Output)
	switch {
	case reply.Err != nil:
		return nil, reply.Err
	case reply.Ending == NotFound:
		return nil, nil
	case reply.Ending != Succeeded:
		return nil, fmt.Errorf("it ended with %s: %s", reply.How, cmp.Or(output, "(no output)"))
	case action.Command != "":
		for line := range strings.Lines(output) {
			if line = strings.TrimSpace(line); line != "" {
				rows = append(rows, line)
			}
		}
	case output == "null": // how Go writes an empty list
	case !gjson.Valid(output) || !gjson.Parse(output).IsArray():
		return nil, fmt.Errorf("its answer (%s) is not a JSON array of at most %d MiB: %s", reply.How, outputLimit>>20, cmp.Or(output, "(no output)"))
	default:
		for _, element := range gjson.Parse(output).Array() {
			rows = append(rows, element.Raw)
		}
	}
	return rows[:min(len(rows), history.MaxRows)], nil
}

// RowID returns what a row goes by: its id, else its first value, else its text.
func RowID(row string) string {
	if !gjson.Valid(row) {
		return row
	}
	value := gjson.Parse(row)
	if !value.IsObject() {
		return cmp.Or(value.Str, row)
	}
	var first string
	value.ForEach(func(_, field gjson.Result) bool {
		first = field.String()
		return false
	})
	return cmp.Or(value.Get("id").String(), first, row)
}
