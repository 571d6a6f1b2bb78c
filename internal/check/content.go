package check

import (
	"fmt"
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
)

// rounding is how far apart two amounts may be and still be the same.
const rounding = 0.001

// amountAs returns how a value spells the amount, or "" if it does not. One side may count in cents and the
// other not, but a target keeps to its unit: a hundred times the clean run's is another amount.
func amountAs(value string, amount int) string {
	number, err := strconv.ParseFloat(value, 64)
	near := func(to float64) bool { return math.Abs(number-to) < rounding }
	switch {
	case err != nil || amount == 0:
	case near(float64(amount)):
		return amountVariable
	case near(float64(amount) / 100):
		return amountVariable + "/100"
	case near(float64(amount) * 100):
		return amountVariable + "*100"
	}
	return ""
}

func isAmount(value string, amount int) bool { return amountAs(value, amount) != "" }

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
		if i := slices.IndexFunc(amounts, func(amount int) bool { return isAmount(value, amount) }); i >= 0 {
			value = amountAs(value, amounts[i])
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

// contents remembers, by a request's number, a text that two attempts share only if they are surely
// at the same write of an operation.
type contents map[int]string

func (c contents) of(h *history.History, e *history.Effect) string {
	if c[e.Request] == "" {
		r := h.Request(e.Request)
		if like := resembles(h, r); len(like) == 1 {
			c[r.N] = strconv.Itoa(like[0])
		} else {
			c[r.N] = fmt.Sprintf("%q %q %q", r.Destination, r.Route, r.Params)
		}
	}
	return c[e.Request]
}

// Classify returns which of the clean run's writes a new request is an attempt at, or 0.
// Among writes that content cannot tell apart it goes by repetition, and then by order.
func Classify(h *history.History, r *history.Request) int {
	like := resembles(h, r)
	switch len(like) {
	case 0:
		return 0
	case 1:
		return like[0]
	}
	untried := slices.Clone(like)
	var same *history.Request
	for i := range h.Requests {
		earlier := &h.Requests[i]
		if !slices.Contains(like, earlier.Write) {
			continue
		}
		if r.Key != "" && r.Key == earlier.Key {
			return earlier.Write
		}
		if maps.Equal(earlier.Params, r.Params) {
			same = earlier
		}
		untried = slices.DeleteFunc(untried, func(n int) bool { return n == earlier.Write })
	}
	if same == nil {
		return append(untried, like[len(like)-1])[0]
	}
	// Of two writes that are equal in the clean run too, the second follows the first one's success.
	writes := h.Setting.Writes
	if len(untried) > 0 && same.Outcome == history.Committed && !unanswered(same) && repeats(writes[untried[0]-1], writes[same.Write-1:same.Write]) {
		return untried[0]
	}
	return same.Write
}
