package result

import "slices"

// Question is asked where a harmful and a harmless reading both fit a history, and the verdict depends on which is true.
type Question struct {
	// ID is equal for questions that the same config lines answer: "field:order:quantity".
	ID string `json:"id"`
	// Rule is the one that the harmful reading breaks. A waiver of that rule covers the question.
	Rule string `json:"rule"`
	// Text is the question: `Is "quantity" allowed to change when POST /orders is retried?`
	Text string `json:"text"`
	// Observed tells what the history shows, and nothing else.
	Observed string `json:"observed"`
	Harmless Answer `json:"harmless"`
	Harmful  Answer `json:"harmful"`
	// Operation and Requests are numbers in the history.
	Operation int   `json:"operation,omitempty"`
	Requests  []int `json:"requests,omitempty"`
}

// Answer is one reading of a Question.
type Answer struct {
	// If is the reading, as the start of a sentence: "If that is harmless".
	If string `json:"if"`
	// Lines are the config lines that say so: "ignore: {order: [quantity]}".
	Lines string `json:"lines"`
}

// OpenQuestions returns the questions that keep the trial from having a verdict.
// A trial that failed anyway has none, and neither has one whose inconclusiveness is waived.
func (t Trial) OpenQuestions() []Question {
	if t.Verdict != Inconclusive || t.Waived != "" {
		return nil
	}
	return t.Questions
}

// OtherReason returns the trial's Reason, unless that only repeats its first question.
// A waived trial keeps it, since nothing else says what was waived.
func (t Trial) OtherReason() string {
	if len(t.Questions) > 0 && t.Reason == t.Questions[0].Text && t.Waived == "" {
		return ""
	}
	return t.Reason
}

// OnlyAsks reports whether the trial is inconclusive for no other reason than its questions.
func (t Trial) OnlyAsks() bool { return len(t.OpenQuestions()) > 0 && t.OtherReason() == "" }

// Asked is a question of a whole run, in the words of the first trial that asks it.
type Asked struct {
	Question
	// Trials are the indexes of the trials that ask it, in order.
	Trials []int
}

// Questions returns each open question of the trials once, in the order in which they first ask it.
func Questions(trials []Trial) []Asked {
	var all []Asked
	for i, t := range trials {
		for _, q := range t.OpenQuestions() {
			known := slices.IndexFunc(all, func(a Asked) bool { return a.ID == q.ID })
			if known < 0 {
				all = append(all, Asked{Question: q, Trials: []int{i}})
			} else if a := &all[known]; a.Trials[len(a.Trials)-1] != i {
				a.Trials = append(a.Trials, i)
			}
		}
	}
	return all
}

// Answers returns both readings, the harmless one first.
func (q Question) Answers() []Answer { return []Answer{q.Harmless, q.Harmful} }
