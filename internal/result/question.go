package result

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
