package explain_test

import (
	"testing"

	"github.com/retrydrill/retrydrill/internal/explain"
	"github.com/retrydrill/retrydrill/internal/story"
)

func TestTheModelIsWrittenAsConfig(t *testing.T) {
	h := story.Tell(`given no-expect role:payment=money role:customer=optional expect:note=0-3
		clean a sends kind=customer bare .email=$EMAIL; clean a sends .time=% .currency=usd .lines.0.price=$A .customer=e1`)
	const want = `expect:
  note: {min: 0, max: 3}  # from the config
  customer: {min: 0, max: 1}  # optional in its contract
  payment: 1  # moves money
ignore:  # these fields differ between two clean runs of one operation
  payment: [time]
# These fields follow the operation, so a retry must keep their values:
#   customer: [email]
#   payment: [amount, customer, lines.price, text]
`
	if got := explain.Model(h.Setting); got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
}
