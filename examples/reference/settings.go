package main

import (
	"cmp"
	"errors"
	"fmt"
	"log"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/retrydrill/retrydrill/examples/reference/ledger"
	"github.com/retrydrill/retrydrill/examples/reference/message"
	"github.com/retrydrill/retrydrill/examples/reference/payment"
)

// newRunner reads the settings from the environment:
//
//	DATABASE           a postgres:// or mysql:// URL, or the path of a SQLite file
//	STRIPE_API_KEY     turns payments on; STRIPE_URL overrides the host
//	WHATSAPP_TOKEN     turns messages on, with WHATSAPP_PHONE_NUMBER_ID; WHATSAPP_URL overrides the host
//	REQUEST_TIMEOUT    the bound on one request (10s)
//	RETRY_BACKOFF      the wait after the first attempt (500ms)
//	CLOCK_OFFSET_FILE  for tests: a file with seconds to add to the time
//
// The service also reads LISTEN, WHATSAPP_APP_SECRET and WHATSAPP_VERIFY_TOKEN.
func newRunner() (*ledger.Runner, error) {
	timeout, err := duration("REQUEST_TIMEOUT", "10s")
	if err != nil {
		return nil, err
	}
	backoff, err := duration("RETRY_BACKOFF", "500ms")
	if err != nil {
		return nil, err
	}

	var destinations []ledger.Destination
	if key := os.Getenv("STRIPE_API_KEY"); key != "" {
		destinations = append(destinations, payment.NewStripe(setting("STRIPE_URL", "https://api.stripe.com"), key, timeout))
	}
	if token := os.Getenv("WHATSAPP_TOKEN"); token != "" {
		sender := os.Getenv("WHATSAPP_PHONE_NUMBER_ID")
		if sender == "" {
			return nil, errors.New("WHATSAPP_TOKEN needs WHATSAPP_PHONE_NUMBER_ID")
		}
		destinations = append(destinations, message.WhatsApp{
			BaseURL: setting("WHATSAPP_URL", "https://graph.facebook.com"), Token: token, PhoneNumberID: sender,
		})
	}

	database := os.Getenv("DATABASE")
	if database == "" {
		return nil, errors.New("set DATABASE to a postgres:// or mysql:// URL, or the path of a SQLite file")
	}
	store, err := ledger.Open(database)
	if err != nil {
		return nil, err
	}
	return &ledger.Runner{
		Store:        store,
		Destinations: destinations,
		Now:          clock(os.Getenv("CLOCK_OFFSET_FILE")),
		Policy: ledger.Policy{
			Timeout: timeout, Patience: 5 * timeout,
			Backoff: backoff, MaxBackoff: 4 * backoff,
			Tries: 3, MaxAttempts: 30,
		},
	}, nil
}

func setting(name, fallback string) string { return cmp.Or(os.Getenv(name), fallback) }

func duration(name, fallback string) (time.Duration, error) {
	value := setting(name, fallback)
	d, err := time.ParseDuration(value)
	if err != nil || d <= 0 {
		return 0, fmt.Errorf("%s is %q; want a positive duration such as %s", name, value, fallback)
	}
	return d, nil
}

func clock(offsetFile string) func() time.Time {
	if offsetFile == "" {
		return time.Now
	}
	return func() time.Time {
		text, readErr := os.ReadFile(offsetFile)
		seconds, parseErr := strconv.Atoi(strings.TrimSpace(string(text)))
		if err := cmp.Or(readErr, parseErr); err != nil {
			log.Fatalf("CLOCK_OFFSET_FILE: %v", err)
		}
		return time.Now().Add(time.Duration(seconds) * time.Second)
	}
}
