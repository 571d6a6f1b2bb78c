// Package draw makes the ids and parameters of operations.
//
// They are unlike anything else in a request, so that they show whose it is, and hold nothing that a shell
// or a form would mangle.
package draw

import (
	"crypto/sha256"
	"fmt"
	"math/rand/v2"

	"github.com/retrydrill/retrydrill/internal/history"
)

// Sets are the parameter sets of one run. Equal seeds give equal sets.
type Sets struct{ Seed int64 }

// The ranges of amounts. The first three sets each keep to a narrow one, so that every seed takes the same side
// of a round threshold in the target. The first is the largest, since large amounts tend to make more writes,
// and its change is close enough to make those too.
var (
	firstAmounts   = amounts(9701, 9989)
	secondAmounts  = amounts(3001, 3499)
	changedAmounts = amounts(9001, 9299)
	furtherAmounts = amounts(4001, 8999)
)

// amounts lists the numbers in a range that are not round, not a price that a script may hold,
// and not evenly split into a few instalments.
func amounts(least, most int) []int {
	var all []int
	for n := least; n <= most; n++ {
		if n%2 != 0 && n%3 != 0 && n%5 != 0 && n%100 != 99 {
			all = append(all, n)
		}
	}
	return all
}

// Params returns the set with a number, counted from 0.
func (s Sets) Params(n int) history.Params {
	random := s.random("set", n)
	return history.Params{
		Amount: s.amount(2 * n), Text: text(random), Name: "Customer-" + Token(random, 8), Email: Token(random, 10) + "@example.com",
		Phone: fmt.Sprintf("1555%07d", random.IntN(10_000_000)),
	}
}

// Changed returns a set with another amount and text.
func (s Sets) Changed(n int) history.Params {
	params := s.Params(n)
	params.Amount, params.Text = s.amount(2*n+1), text(s.random("change", n))
	return params
}

// Learned returns the sets that every run makes a clean run for. The first comes again at the end.
func (s Sets) Learned() []history.Params {
	return []history.Params{s.Params(0), s.Params(1), s.Changed(0), s.Params(0)}
}

// amount returns another amount for each of the first thousand numbers.
func (s Sets) amount(n int) int {
	if own := [][]int{firstAmounts, changedAmounts, secondAmounts}; n < len(own) {
		return own[n][s.random("amount", n).IntN(len(own[n]))]
	}
	order := s.random("amounts", 0).Perm(len(furtherAmounts))
	return furtherAmounts[order[n%len(order)]]
}

func (s Sets) random(purpose string, n int) *rand.Rand {
	return rand.New(rand.NewChaCha8(sha256.Sum256(fmt.Appendf(nil, "%d/%s/%d", s.Seed, purpose, n))))
}

func text(random *rand.Rand) string { return "Order-" + Token(random, 10) }

// Operation returns an operation with a new id and tenant.
func Operation(random *rand.Rand, params history.Params) history.Operation {
	return history.Operation{N: 1, ID: "op-" + Token(random, 10), Tenant: "tenant-" + Token(random, 6), Params: params}
}

// Token returns random letters and digits that spell no word.
func Token(random *rand.Rand, length int) string {
	const letters = "bcdfghjkmnpqrstvwxz23456789"
	token := make([]byte, length)
	for i := range token {
		token[i] = letters[random.IntN(len(letters))]
	}
	return string(token)
}
