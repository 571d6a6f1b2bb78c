package stripe

import (
	"regexp"
	"strings"

	"github.com/retrydrill/retrydrill/internal/fake/provider"
	"github.com/retrydrill/retrydrill/internal/fake/store"
	"github.com/retrydrill/retrydrill/internal/fields"
)

// These match the values that Stripe names for testing: by brand, by outcome or by country. They can be used again and again.
var (
	testToken = regexp.MustCompile(`^tok_(visa|mastercard|amex|discover|diners|jcb|unionpay|cartesBancaires|eftpos|charge[A-Z]|` +
		`create[A-Z]|bypass|risk|radar|avs|cvc|threeDSecure|refund|pending|[a-z]{2}(_[a-z]+)?$)`)
	testMethod = regexp.MustCompile(`^pm_(card_|usBankAccount|us_bank_account|(sepa|bacs|acss|auBecs)Debit|success|failed)`)
)

// usedValue is the kind under which the store remembers a token or a payment method that has been used up.
const usedValue = "used value"

func (c *call) wasUsed(id string) bool { return c.store.Find(usedValue, id) != nil }

func (c *call) markUsed(id string) {
	used := c.store.Add(usedValue, id, fields.Map{})
	used.Background, used.Hidden = true, fields.Map{}
}

// useToken uses up the request's card token or confirmation token, if it has one.
func (c *call) useToken() *provider.Refusal {
	for _, param := range []string{"source", "card", "card.token", "payment_method_data.card.token", "token"} {
		token := c.sent.Text(param)
		if !strings.HasPrefix(token, "tok_") || testToken.MatchString(token) {
			continue
		}
		if c.wasUsed(token) {
			return provider.Invalidf("You cannot use a Stripe token more than once: %s.", token).Coded("token_already_used", "")
		}
		c.markUsed(token)
	}
	if token := c.sent.Text("confirmation_token"); token != "" {
		if c.wasUsed(token) {
			return provider.Invalidf("The ConfirmationToken %s has already been used to confirm an intent. Collect a new one.", token).
				Coded("", "confirmation_token")
		}
		c.markUsed(token)
	}
	return nil
}

// useCard is useToken for a request that may name a payment method instead.
func (c *call) useCard(card fields.Map) *provider.Refusal {
	if refused := c.checkUnused(card.Text("payment_method")); refused != nil {
		return refused
	}
	return c.useToken()
}

func (c *call) checkUnused(method string) *provider.Refusal {
	if !c.wasUsed(method) {
		return nil
	}
	return provider.Invalidf("The PaymentMethod %s was previously used while no customer held it, so it may not be used again. "+
		"To pay twice, attach it to a customer first.", method).Coded("", "payment_method")
}

// spendMethod uses up the payment method of an intent that was charged, unless a customer holds it.
// A method that the trial does not know is taken to be held by the intent's customer.
func (c *call) spendMethod(intent *store.Object) {
	id := intent.Fields.Text("payment_method")
	held := intent.Fields.Has("customer")
	if known := c.get(methodObject, id); known != nil {
		held = known.Fields.Has("customer") || (known.Assumed && held)
	}
	if id != "" && !held && !testMethod.MatchString(id) {
		c.markUsed(id)
	}
}
