package postgres

import (
	"slices"
	"strings"

	"github.com/DataDog/go-sqllexer"
)

// query is one SQL command, as far as its words show.
type query struct {
	// sql has a ? for each literal, which are the values, and no comment.
	sql    string
	values []string
	// name is a short form. It is empty for a command that only sets up the session, or asks the server about itself.
	name string
	// ends is set on a COMMIT or ROLLBACK.
	ends bool
	// writes is set if it has an INSERT, UPDATE, DELETE or MERGE, and hidesWrites if it may change rows that its tag does not count.
	writes, hidesWrites bool
}

// word is a token of a command that is neither a space nor a comment.
type word struct {
	text, upper string
	isFunction  bool
	// depth counts the brackets around it.
	depth int
}

// readSQL splits a text into its commands.
func readSQL(text string) []query {
	var queries []query
	var q query
	var words []word
	var sql strings.Builder
	depth, spaced := 0, false
	for tokens := newTokenizer(text); ; {
		token := tokens.next()
		shown := token.Value
		switch {
		case token.Type == sqllexer.EOF || shown == ";":
			if len(words) > 0 {
				q.sql = sql.String()
				q.classify(words)
				queries = append(queries, q)
			}
			if token.Type == sqllexer.EOF {
				return queries
			}
			q, words, sql, depth = query{}, nil, strings.Builder{}, 0
			continue
		case slices.Contains(blanks, token.Type):
			spaced = true
			continue
		case slices.Contains(literals, token.Type):
			q.values = append(q.values, valueOf(shown))
			shown = shown[:len(shown)-len(strings.TrimLeft(shown, "+-"))] + "?"
		case shown == "(":
			depth++
		case shown == ")":
			depth--
		}
		if spaced && len(words) > 0 {
			sql.WriteByte(' ')
		}
		sql.WriteString(shown)
		words, spaced = append(words, word{shown, strings.ToUpper(shown), token.Type == sqllexer.FUNCTION, depth}), false
	}
}

var (
	blanks   = []sqllexer.TokenType{sqllexer.SPACE, sqllexer.COMMENT, sqllexer.MULTILINE_COMMENT}
	literals = []sqllexer.TokenType{
		sqllexer.STRING, sqllexer.INCOMPLETE_STRING, sqllexer.NUMBER, sqllexer.DOLLAR_QUOTED_STRING, sqllexer.DOLLAR_QUOTED_FUNCTION,
	}
	sessionVerbs = strings.Fields("BEGIN START SET SHOW RESET SAVEPOINT RELEASE DEALLOCATE DISCARD LISTEN UNLISTEN PREPARE")
	writingVerbs = strings.Fields("INSERT UPDATE DELETE MERGE")
)

func (q *query) classify(words []word) {
	verb := words[0].upper
	for i, w := range words {
		// Neither FOR UPDATE nor DO UPDATE begins a command.
		if slices.Contains(writingVerbs, w.upper) && (i == 0 || words[i-1].text == "(" || words[i-1].text == ")") {
			q.writes, q.hidesWrites = true, q.hidesWrites || w.depth > 0
			if q.name == "" {
				q.name = writeName(words[i:])
			}
		}
	}
	switch {
	case q.name != "" || slices.Contains(sessionVerbs, verb):
	case verb == "COMMIT" || verb == "END":
		q.name, q.ends = "COMMIT", true
	case verb == "ROLLBACK" || verb == "ABORT":
		if !slices.ContainsFunc(words, func(w word) bool { return w.upper == "TO" }) {
			q.name, q.ends = "ROLLBACK", true
		}
	case verb == "SELECT" || verb == "WITH":
		q.classifyRead(words)
	default:
		q.name = joined(words[:min(2, len(words))])
		q.hidesWrites = slices.Contains([]string{"CALL", "DO", "EXECUTE", "TRUNCATE"}, verb)
	}
}

// writeName returns a writing command's verb and table.
func writeName(words []word) string {
	table := 1
	for table < len(words)-1 && slices.Contains([]string{"INTO", "FROM", "ONLY"}, words[table].upper) {
		table++
	}
	return joined(words[:min(table+1, len(words))])
}

// joined spells the words in upper case, but for the last.
func joined(words []word) string {
	var texts []string
	for _, w := range words[:len(words)-1] {
		texts = append(texts, w.upper)
	}
	return strings.Join(append(texts, words[len(words)-1].text), " ")
}
