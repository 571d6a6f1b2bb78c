package postgres

import (
	"slices"
	"strings"
)

// classifyRead names a SELECT by its first column and table, or by the function that it calls in place of reading one.
func (q *query) classifyRead(words []word) {
	from, calls := readSelect(words)
	source := slices.IndexFunc(words, func(w word) bool { return w.isFunction && !isOfTheServer(w) && !onlyComputes(w) })
	if from >= 0 {
		source = from + 1 + slices.IndexFunc(words[from+1:], func(w word) bool { return w.text != "(" })
	}
	if source < 0 || isOfTheServer(words[source]) {
		return
	}
	what := words[source]
	q.hidesWrites = mayWrite(what) || slices.ContainsFunc(calls, mayWrite)
	switch {
	case what.isFunction:
		q.name = "SELECT " + what.text + "(…)"
	case from == 2 && words[1].text != "?":
		q.name = "SELECT " + words[1].text + " FROM " + what.text
	default:
		q.name = "SELECT … FROM " + what.text
	}
}

// readSelect returns the place of the first FROM that begins a clause, or -1, and the functions that are called among the columns.
// The FROM in extract(epoch FROM now()) begins no clause, nor does that in IS DISTINCT FROM.
func readSelect(words []word) (from int, calls []word) {
	type bracket struct{ hasSelect, inColumns bool }
	from, open, previous := -1, []bracket{{}}, ""
	for i, w := range words {
		switch inner := &open[len(open)-1]; {
		case w.text == "(":
			open = append(open, bracket{inColumns: inner.inColumns})
		case w.text == ")" && len(open) > 1:
			open = open[:len(open)-1]
		case w.upper == "SELECT":
			*inner = bracket{hasSelect: true, inColumns: true}
		case w.upper == "FROM" && inner.hasSelect && previous != "DISTINCT":
			inner.inColumns = false
			if from < 0 {
				from = i
			}
		case w.isFunction && inner.inColumns && previous != "::" && previous != "AS": // varchar(20) is a type
			calls = append(calls, w)
		}
		previous = w.upper
	}
	return from, calls
}

// mayWrite reports whether a word calls a function that is not known to leave rows alone.
func mayWrite(w word) bool {
	return w.isFunction && !isOfTheServer(w) && !onlyComputes(w) && !strings.Contains(w.upper, "ADVISORY")
}

// isOfTheServer reports whether a table or a function is one that drivers ask as they connect.
func isOfTheServer(w word) bool {
	name := strings.Trim(w.upper, `"`)
	if strings.Contains(name, "ADVISORY") || strings.HasSuffix(name, "PG_SLEEP") {
		return false
	}
	return strings.HasPrefix(name, "PG_") || strings.HasPrefix(name, "INFORMATION_SCHEMA") ||
		(w.isFunction && (strings.HasPrefix(name, "CURRENT_") || slices.Contains([]string{"NOW", "VERSION", "SET_CONFIG"}, name)))
}

// These are PostgreSQL's common functions that change nothing, and the keywords that look like functions before a bracket.
var (
	computing = strings.Fields(`ABS AGE ALL AND ANY ARRAY AVG BTRIM CARDINALITY CASE CAST CEIL CEILING CHAR_LENGTH CLOCK_TIMESTAMP COALESCE
		CONCAT CONCAT_WS COUNT DATE DECODE DENSE_RANK DISTINCT ELSE ENCODE EVERY EXISTS EXTRACT FILTER FIRST_VALUE FLOOR FORMAT FORMAT_TYPE
		GEN_RANDOM_UUID GENERATE_SERIES GREATEST HASHTEXT HASHTEXTEXTENDED IN LAG LAST_VALUE LEAD LEAST LEFT LENGTH LOWER LPAD LTRIM
		MAKE_INTERVAL MAX MD5 MIN MOD NOT NULLIF OCTET_LENGTH ON OR OVER OVERLAY POSITION POWER RANDOM RANK REPLACE RIGHT ROUND ROW
		ROW_NUMBER ROW_TO_JSON RPAD RTRIM SELECT SHA256 SPLIT_PART STATEMENT_TIMESTAMP SUBSTR SUBSTRING SUM THEN TIMEZONE TO_CHAR TO_DATE
		TO_JSON TO_JSONB TO_NUMBER TO_REGCLASS TO_REGTYPE TO_TIMESTAMP TRANSACTION_TIMESTAMP TRIM TRUNC UNNEST UPPER VALUES VARYING WHEN`)
	computingFamilies = strings.Fields("ARRAY_ BOOL_ DATE_ JSON_ JSONB_ PERCENTILE_ REGEXP_ STRING_")
)

func onlyComputes(function word) bool {
	return slices.Contains(computing, function.upper) ||
		slices.ContainsFunc(computingFamilies, func(prefix string) bool { return strings.HasPrefix(function.upper, prefix) })
}
