// Command retryable pays through go-retryablehttp, which retries a POST unasked.
package main

import (
	"flag"
	"io"
	"log"
	"net/http"
	"net/url"
	"os"
	"strconv"
	"time"

	"github.com/hashicorp/go-retryablehttp"

	"github.com/retrydrill/retrydrill/detection/integrations/defect"
	"github.com/retrydrill/retrydrill/detection/integrations/ledger"
	"github.com/retrydrill/retrydrill/detection/integrations/provider"
)

func main() {
	quick := flag.Bool("quick", false, "retry twice within a moment, not four times in 15 seconds")
	flag.Parse()
	client := retryablehttp.NewClient()
	if *quick {
		client.RetryMax, client.RetryWaitMin = 2, 30*time.Millisecond
	}
	o := provider.Delivered()
	form := url.Values{"amount": {strconv.Itoa(o.Amount)}, "currency": {"usd"}, "payment_method": {"pm_card_visa"}, "confirm": {"true"}}
	request, err := retryablehttp.NewRequest(http.MethodPost, os.Getenv("DRILL_URL")+"/v1/payment_intents", []byte(form.Encode()))
	ledger.Must(err)
	request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	request.Header.Set("Authorization", "Bearer "+os.Getenv("DRILL_API_KEY"))
	if !defect.Is("no-key") {
		request.Header.Set("Idempotency-Key", ledger.Digest(o.Reference()))
	}
	response, err := client.Do(request)
	ledger.Must(err)
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		log.Fatal(response.Status)
	}
	_, err = io.Copy(os.Stdout, response.Body)
	ledger.Must(err)
}
