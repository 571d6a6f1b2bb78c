// Command stripego pays through stripe-go at Stripe's real host, which only retrydrill's proxy should ever answer for.
package main

import (
	"context"
	"flag"
	"fmt"
	"os"

	"github.com/stripe/stripe-go/v85"

	"github.com/retrydrill/retrydrill/detection/integrations/defect"
	"github.com/retrydrill/retrydrill/detection/integrations/ledger"
	"github.com/retrydrill/retrydrill/detection/integrations/provider"
)

func main() {
	noRetries := flag.Bool("no-retries", false, "turn off the SDK's retries, of which it makes two by default")
	flag.Parse()
	var options []stripe.ClientOption
	if *noRetries {
		options = append(options, stripe.WithBackends(stripe.NewBackendsWithConfig(&stripe.BackendConfig{MaxNetworkRetries: stripe.Int64(0)})))
	}
	o := provider.Delivered()
	params := &stripe.PaymentIntentCreateParams{
		Amount: stripe.Int64(int64(o.Amount)), Currency: stripe.String("usd"),
		PaymentMethod: stripe.String("pm_card_visa"), Confirm: stripe.Bool(true),
	}
	if !defect.Is("automatic-key") {
		params.SetIdempotencyKey(ledger.Digest(o.Reference()))
	}
	payment, err := stripe.NewClient(os.Getenv("DRILL_API_KEY"), options...).V1PaymentIntents.Create(context.Background(), params)
	ledger.Must(err)
	fmt.Printf("{\"receipt\": %q}\n", payment.ID)
}
