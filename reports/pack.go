package reports

import "strings"

// A form is the text that several lines have in common, with gaps for the words in which they differ.
//
// Trials of one variant differ in little but ids and times, each of which recurs all over a trial. With these
// set apart in columns, and each column kept once, they compress far better than as they stand.
type form struct {
	// Lines are the numbers of the lines that have this form.
	Lines []int `json:"lines"`
	// A line is Text[0], its word in column Gaps[0], Text[1], and so on.
	Text []string `json:"text"`
	Gaps []int    `json:"gaps"`
	// A column has one word for each line, with spaces between.
	Columns []string `json:"columns"`

	// pieces has each line's pieces, until the form is filled.
	pieces [][]string
}

// pack loses nothing: the forms give back every line, byte for byte.
func pack(lines []string) []*form {
	var forms []*form
	known := map[string]*form{}
	for n, line := range lines {
		pieces := split(line)
		var outline strings.Builder
		for i := 0; i < len(pieces); i += 2 {
			outline.WriteString(pieces[i])
			outline.WriteByte('w')
		}
		f := known[outline.String()]
		if f == nil {
			f = &form{Gaps: []int{}, Columns: []string{}}
			known[outline.String()], forms = f, append(forms, f)
		}
		f.Lines, f.pieces = append(f.Lines, n), append(f.pieces, pieces)
	}
	for _, f := range forms {
		f.fill()
	}
	return forms
}

// split cuts a line into what is between words, and words, in turn. The first and last piece are not words.
// A word is ASCII letters and digits, and takes in the point of a number.
func split(line string) []string {
	digit := func(i int) bool { return i >= 0 && i < len(line) && '0' <= line[i] && line[i] <= '9' }
	pieces := make([]string, 0, len(line)/3+1)
	start, inWord := 0, false
	for i := range len(line) + 1 {
		word := i < len(line) && (digit(i) || 'a' <= line[i]|0x20 && line[i]|0x20 <= 'z' || line[i] == '.' && digit(i-1) && digit(i+1))
		if word != inWord {
			pieces = append(pieces, line[start:i])
			start, inWord = i, word
		}
	}
	return append(pieces, line[start:])
}

func (f *form) fill() {
	var text strings.Builder
	columns := map[string]int{}
	words := make([]string, len(f.pieces))
	for i, first := range f.pieces[0] {
		differ := false
		for line, pieces := range f.pieces {
			words[line], differ = pieces[i], differ || pieces[i] != first
		}
		if !differ {
			text.WriteString(first)
			continue
		}
		column := strings.Join(words, " ")
		if _, ok := columns[column]; !ok {
			columns[column], f.Columns = len(f.Columns), append(f.Columns, column)
		}
		f.Text, f.Gaps = append(f.Text, text.String()), append(f.Gaps, columns[column])
		text.Reset()
	}
	f.Text, f.pieces = append(f.Text, text.String()), nil
}
