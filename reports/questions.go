package reports

import "github.com/retrydrill/retrydrill/internal/result"

// A question is asked once for all the trials that wait for its answer.
type question struct {
	// Question is in the words of Example, the first of those trials.
	result.Question
	Example *entry
	Entries []*entry
}

// groupByQuestion takes the entries of all the report's trials.
func groupByQuestion(r *result.Report, entries []*entry) (questions []*question) {
	for _, asked := range result.Questions(r.Trials) {
		q := &question{Question: asked.Question, Example: entries[asked.Trials[0]]}
		for _, i := range asked.Trials {
			q.Entries = append(q.Entries, entries[i])
			entries[i].waitsFor = append(entries[i].waitsFor, q)
		}
		questions = append(questions, q)
	}
	return questions
}
