package mysql

import (
	"fmt"
	"slices"
	"strings"
)

// The names of the queries that end a transaction.
const (
	commit   = "COMMIT"
	rollback = "ROLLBACK"
)

// query is one SQL command, as far as its words show.
type query struct {
	// sql has a ? for each literal, which are the values, and no comment.
	sql    string
	values []string
	// name is a short form. It is empty for a command that only sets up the session, or asks the server about itself.
	name string
	// writes is set if a read-only server refuses it, and hidesWrites if it may change rows that its reply does not count.
	writes, hidesWrites bool
	// commitsFirst is set if it commits an open transaction, as BEGIN does.
	commitsFirst bool
	// looksBack is set if it asks about the query before it.
	looksBack               bool
	callsSysdate, takesLock bool
	// unfollowed names what it does that the relay cannot see.
	unfollowed string
}

// word is a token of a command that is not blank.
type word struct {
	text, upper string
	// depth counts the brackets around it.
	depth int
}

// readSQL splits a text into its commands.
func readSQL(text string, backslashEscapes bool) (queries []query) {
	for text != "" {
		var q query
		if q, text = readQuery(text, backslashEscapes); q.sql != "" {
			queries = append(queries, q)
		}
	}
	return queries
}

func readQuery(text string, backslashEscapes bool) (q query, rest string) {
	var words []word
	var sql strings.Builder
	for depth, spaced := 0, false; text != ""; {
		length, kind, value := nextToken(text, backslashEscapes)
		token := text[:length]
		if text = text[length:]; token == ";" {
			break
		}
		switch {
		case kind == blank:
			spaced = len(words) > 0
			continue
		case kind == literal:
			token, q.values = "?", append(q.values, shown(value))
		case token == "(":
			depth++
		case token == ")":
			depth--
		}
		if spaced {
			sql.WriteByte(' ')
		}
		sql.WriteString(token)
		words, spaced = append(words, word{token, strings.ToUpper(token), depth}), false
	}
	if q.sql = sql.String(); len(words) > 0 {
		q.classify(words)
	}
	return q, text
}

var (
	sessionVerbs  = strings.Fields("SHOW USE SAVEPOINT RELEASE PREPARE DEALLOCATE DESCRIBE DESC EXPLAIN")
	writingVerbs  = strings.Fields("INSERT UPDATE DELETE REPLACE")
	definingVerbs = strings.Fields("CREATE ALTER DROP RENAME TRUNCATE")
	modifiers     = strings.Fields("INTO FROM IGNORE LOW_PRIORITY HIGH_PRIORITY DELAYED QUICK")
	lockFunctions = strings.Fields("GET_LOCK RELEASE_LOCK RELEASE_ALL_LOCKS IS_FREE_LOCK IS_USED_LOCK SLEEP")
)

func index(words []word, among ...string) int {
	return slices.IndexFunc(words, func(w word) bool { return slices.Contains(among, w.upper) })
}

func (q *query) classify(words []word) {
	has := func(among ...string) bool { return index(words, among...) >= 0 }
	q.callsSysdate, q.takesLock = has("SYSDATE"), has("GET_LOCK")
	q.looksBack = has("ROW_COUNT", "@@WARNING_COUNT", "@@ERROR_COUNT") || (words[0].upper == "SHOW" && has("WARNINGS", "ERRORS"))
	if words[0].upper == "WITH" { // the command's own verb follows the bracketed queries
		words = words[max(0, slices.IndexFunc(words, func(w word) bool {
			return w.depth == 0 && (w.upper == "SELECT" || slices.Contains(writingVerbs, w.upper))
		})):]
	}
	switch verb := words[0].upper; {
	case slices.Contains(sessionVerbs, verb):
	case verb == "BEGIN" && has("ATOMIC"):
		q.name, q.unfollowed = "BEGIN NOT ATOMIC", "a compound statement"
	case verb == "BEGIN" || verb == "START":
		q.commitsFirst = true
	case verb == "SET" && len(words) > 1 && words[1].upper == "STATEMENT" && has("FOR") && index(words, "FOR") < len(words)-1:
		q.classify(words[index(words, "FOR")+1:])
	case verb == "SET":
		q.commitsFirst = has("AUTOCOMMIT", "@@AUTOCOMMIT", "@@SESSION.AUTOCOMMIT") && (has("ON", "TRUE") || slices.Equal(q.values, []string{"1"}))
	case verb == commit || verb == rollback:
		if !has("TO") {
			q.name = verb
		}
	case slices.Contains(writingVerbs, verb):
		table := 1
		for table < len(words)-1 && slices.Contains(modifiers, words[table].upper) {
			table++
		}
		q.name, q.writes = joined(words[:min(table+1, len(words))]), true
	case verb == "SELECT" || verb == "(" || verb == "DO":
		q.classifyRead(words)
	default:
		q.name = joined(words[:min(2, len(words))])
		q.writes = verb == "CALL" || verb == "LOAD" || (slices.Contains(definingVerbs, verb) && !has("TEMPORARY"))
		q.hidesWrites = verb == "CALL" || verb == "EXECUTE" || verb == "TRUNCATE"
		q.unfollowed = map[string]string{
			"CALL": "the statements in a stored procedure", "EXECUTE": "a statement that SQL's EXECUTE runs", "XA": "an XA transaction",
		}[verb]
	}
}

// classifyRead names a SELECT by its first column and table, or by the function that it calls in place of reading one.
func (q *query) classifyRead(words []word) {
	from := index(words, "FROM")
	if from < 0 {
		if i := index(words, lockFunctions...); i >= 0 {
			q.name = "SELECT " + words[i].text + "(…)"
		} else if len(words) > 2 && words[2].text == "(" && !slices.Contains(serverFunctions, words[1].upper) {
			q.name, q.unfollowed = "SELECT "+words[1].text+"(…)", "what a stored function may write"
		}
		return
	}
	table := words[from+1+slices.IndexFunc(words[from+1:], func(w word) bool { return w.text != "(" })]
	schema, _, qualified := strings.Cut(strings.ReplaceAll(table.upper, "`", ""), ".")
	switch {
	case schema == "DUAL" || (qualified && slices.Contains(serverSchemas, schema)):
	case from == 2 && words[1].text != "?":
		q.name = "SELECT " + words[1].text + " FROM " + table.text
	default:
		q.name = "SELECT … FROM " + table.text
	}
}

// Drivers and frameworks ask these as they connect, or after a statement.
var (
	serverSchemas   = strings.Fields("INFORMATION_SCHEMA PERFORMANCE_SCHEMA MYSQL SYS")
	serverFunctions = strings.Fields(`VERSION DATABASE SCHEMA USER CURRENT_USER CONNECTION_ID LAST_INSERT_ID ROW_COUNT FOUND_ROWS
		NOW SYSDATE CURRENT_TIMESTAMP UTC_TIMESTAMP UNIX_TIMESTAMP CONVERT_TZ TIMEDIFF CAST CONVERT CONCAT UUID`)
)

// tag words a result as PostgreSQL does: "UPDATE 1".
func (q *query) tag(rows int) string {
	verb, _, counts := strings.Cut(q.name, " ")
	if !counts {
		return verb
	}
	return fmt.Sprint(verb, " ", rows)
}

// namedLock returns the lock that one of the queries asks for, or nothing.
func namedLock(queries []query) string {
	for _, q := range queries {
		if q.takesLock && len(q.values) > 0 {
			return q.values[0]
		}
	}
	return ""
}

// joined spells the words in upper case, but for the last.
func joined(words []word) string {
	var texts []string
	for _, w := range words[:len(words)-1] {
		texts = append(texts, w.upper)
	}
	return strings.Join(append(texts, words[len(words)-1].text), " ")
}
