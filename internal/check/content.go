package check

import (
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/retrydrill/retrydrill/internal/history"
)

// The variables that stand for an operation's values in a history.CleanWrite.
const (
	amountVariable = "${DRILL_AMOUNT}"
	textVariable   = "${DRILL_TEXT}"
)

// isAmount reports whether a value is the amount, also if one side counts in cents and the other does not.
func isAmount(value string, amount int) bool {
	number, err := strconv.ParseFloat(value, 64)
	near := func(to float64) bool { return math.Abs(number-to) < 0.001 }
	return err == nil && amount != 0 && (near(float64(amount)) || near(float64(amount)/100) || near(float64(amount)*100))
}

// generalise replaces what is particular to this trial, so that parameters compare across trials.
func generalise(h *history.History, params map[string]string) map[string]string {
	var pairs []string
	add := func(value, variable string) {
		if value != "" {
			pairs = append(pairs, value, variable)
		}
	}
	var amounts []int
	for _, op := range h.Operations {
		add(op.ID, "${DRILL_OP}")
		add(op.Tenant, "${DRILL_TENANT}")
		add(op.Params.Text, textVariable)
		add(op.Changed.Text, textVariable)
		add(op.Params.Email, "${DRILL_EMAIL}")
		add(op.Params.Name, "${DRILL_NAME}")
		add(op.Params.Phone, "${DRILL_PHONE}")
		amounts = append(amounts, op.Params.Amount, op.Changed.Amount)
	}
	general := make(map[string]string, len(params))
	for name, value := range params {
		for pair := range slices.Chunk(pairs, 2) {
			value = strings.ReplaceAll(value, pair[0], pair[1])
		}
		if slices.ContainsFunc(amounts, func(amount int) bool { return isAmount(value, amount) }) {
			value = amountVariable
		}
		general[name] = value
	}
	return general
}

// resembles returns the numbers of the clean run's writes that a request is most like.
// Fields that change by themselves, such as timestamps, match none and so do not matter.
func resembles(h *history.History, r *history.Request) []int {
	var best []int
	most, params := 0, generalise(h, r.Params)
	for i, w := range h.Setting.Writes {
		if w.Destination != r.Destination || w.Route != r.Route {
			continue
		}
		score := 0
		for name, value := range w.Params {
			if params[name] == value {
				score++
			}
		}
		if score > most {
			best, most = nil, score
		}
		if score == most {
			best = append(best, i+1)
		}
	}
	return best
}

// sameContent reports whether two attempts are surely at the same write of an operation.
func sameContent(h *history.History, a, b *history.Request) bool {
	if a.Destination != b.Destination || a.Route != b.Route {
		return false
	}
	like := resembles(h, a)
	return maps.Equal(a.Params, b.Params) || (len(like) == 1 && slices.Equal(like, resembles(h, b)))
}

// Classify returns which of the clean run's writes a new request is an attempt at, or 0.
// Among writes that content cannot tell apart it goes by repetition, and then by order.
func Classify(h *history.History, r *history.Request) int {
	like := resembles(h, r)
	if len(like) == 0 {
		return 0
	}
	untried := slices.Clone(like)
	for _, earlier := range h.Requests {
		if !slices.Contains(like, earlier.Write) {
			continue
		}
		if maps.Equal(earlier.Params, r.Params) || (r.Key != "" && r.Key == earlier.Key) {
			return earlier.Write
		}
		untried = slices.DeleteFunc(untried, func(n int) bool { return n == earlier.Write })
	}
	return append(untried, like[len(like)-1])[0]
}
