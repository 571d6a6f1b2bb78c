// Naive takes a Stripe payment and retries when that fails. It looks careful, and charges twice:
// the SDK makes up a new idempotency key for every call, and nothing is stored between runs.
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"os"
	"time"

	"github.com/stripe/stripe-go/v85"
)

func main() {
	amount := flag.Int64("amount", 0, "the amount in cents")
	flag.Parse()

	backends := stripe.NewBackendsWithConfig(&stripe.BackendConfig{
		URL:               stripe.String(os.Getenv("STRIPE_URL")),
		MaxNetworkRetries: stripe.Int64(0),
	})
	client := stripe.NewClient(os.Getenv("STRIPE_API_KEY"), stripe.WithBackends(backends))

	for range 3 {
		intent, err := pay(client, *amount)
		if err == nil {
			fmt.Printf(`{"state": "confirmed", "receipt": %q}`+"\n", intent.ID)
			return
		}
		log.Print(err)
		time.Sleep(100 * time.Millisecond)
	}
	fmt.Println(`{"state": "failed"}`)
}

func pay(client *stripe.Client, amount int64) (*stripe.PaymentIntent, error) {
	ctx, cancel := context.WithTimeout(context.Background(), 2*time.Second)
	defer cancel()
	return client.V1PaymentIntents.Create(ctx, &stripe.PaymentIntentCreateParams{
		Amount:        &amount,
		Currency:      stripe.String("usd"),
		PaymentMethod: stripe.String("pm_card_visa"),
		Confirm:       stripe.Bool(true),
	})
}
