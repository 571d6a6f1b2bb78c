package provider

import (
	"net/url"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/retrydrill/retrydrill/detection/integrations/defect"
)

// StripeObject is what the integrations read of a payment, a refund or a customer.
type StripeObject struct {
	ID       string
	Amount   int
	Metadata struct{ Order string }
}

type stripePage struct {
	Data    []StripeObject
	HasMore bool `json:"has_more"`
}

func stripeURL(path string) string { return os.Getenv("DRILL_URL_STRIPE_V1") + "/v1/" + path }

func stripeWrite(collection string, form url.Values, find func() (StripeObject, error)) Write {
	return Write{
		KeyLife: 24 * time.Hour, KeepsDeclines: true,
		Find: func() (string, error) {
			found, err := find()
			return found.ID, err
		},
		url: stripeURL(collection), contentType: "application/x-www-form-urlencoded",
		body: func(string) []byte { return []byte(form.Encode()) },
	}
}

// Payment charges the order's amount, to a customer if one is given.
func Payment(o Order, customer string) Write {
	form := url.Values{
		"amount": {strconv.Itoa(o.Amount)}, "currency": {"usd"}, "description": {o.Text},
		"payment_method": {"pm_card_visa"}, "confirm": {"true"}, "metadata[order]": {o.Reference()},
	}
	if customer != "" {
		form.Set("customer", customer)
	}
	if defect.Is("timestamp-in-params") {
		form.Set("metadata[sent_at]", time.Now().Format(time.RFC3339Nano))
	}
	return stripeWrite("payment_intents", form, func() (StripeObject, error) { return FindPayment(o) })
}

// Checkout opens a session for the order's amount.
func Checkout(o Order) Write {
	const price = "line_items[0][price_data]"
	return stripeWrite("checkout/sessions", url.Values{
		"mode": {"payment"}, "metadata[order]": {o.Reference()}, "payment_intent_data[metadata][order]": {o.Reference()}, "line_items[0][quantity]": {"1"},
		price + "[currency]": {"usd"}, price + "[unit_amount]": {strconv.Itoa(o.Amount)}, price + "[product_data][name]": {o.Text},
	}, nil)
}

// IsPaid reports whether a session is known to be paid.
func IsPaid(session string) bool {
	found, err := get[struct {
		Intent struct{ Status string } `json:"payment_intent"`
	}](stripeURL("checkout/sessions/" + session + "?expand[]=payment_intent"))
	return err == nil && found.Intent.Status == "succeeded"
}

// Hedge sends the order's payment once more, as a second attempt.
func Hedge(o Order, _ string) Write {
	w := Payment(o, "")
	first := w.body
	w.body = func(key string) []byte { return append(first(key), "&metadata[attempt]=2"...) }
	return w
}

// FindPayment returns the order's payment, or the zero object. Stripe's lists do not lag; its search does.
func FindPayment(o Order) (StripeObject, error) {
	if defect.Is("search-trusted") {
		return first("payment_intents/search", url.Values{"query": {"metadata['order']:'" + o.Reference() + "'"}})
	}
	if defect.Is("newest-payment-taken") {
		return first("payment_intents", url.Values{"limit": {"1"}})
	}
	query := url.Values{"limit": {"100"}}
	for {
		page, err := get[stripePage](stripeURL("payment_intents?" + query.Encode()))
		for _, payment := range page.Data {
			if pays(payment, o) {
				return payment, nil
			}
		}
		if err != nil || !page.HasMore || defect.Is("first-page-only") {
			return StripeObject{}, err
		}
		query.Set("starting_after", page.Data[len(page.Data)-1].ID)
	}
}

func pays(payment StripeObject, o Order) bool {
	switch {
	case defect.Is("lookup-by-amount"):
		return payment.Amount == o.Amount
	case defect.Is("lookup-without-tenant"):
		return strings.HasSuffix(payment.Metadata.Order, "/"+o.ID)
	}
	return payment.Metadata.Order == o.Reference()
}

// Customer gets or creates the customer with the order's e-mail address.
func Customer(o Order, _ string) Write {
	email := url.Values{"email": {o.Email}}
	w := stripeWrite("customers", email, func() (StripeObject, error) { return first("customers", email) })
	w.Shared = true
	return w
}

// Refund gives a whole payment back.
func Refund(_ Order, payment string) Write {
	of := url.Values{"payment_intent": {payment}}
	return stripeWrite("refunds", of, func() (StripeObject, error) { return first("refunds", of) })
}

func first(path string, filter url.Values) (StripeObject, error) {
	page, err := get[stripePage](stripeURL(path + "?" + filter.Encode()))
	if err != nil || len(page.Data) == 0 {
		return StripeObject{}, err
	}
	return page.Data[0], nil
}
