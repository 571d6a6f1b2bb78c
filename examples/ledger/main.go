// Command ledger is a company's own ledger service, and a client that credits an order there.
//
//	ledger serve          runs the service
//	ledger safe|broken    credits the order
//	ledger list           prints the order's entries
package main

import (
	"crypto/rand"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/url"
	"os"
	"strings"
	"time"
)

func main() {
	entries, order := "http://"+os.Getenv("DRILL_SERVICE_LEDGER")+"/entries", os.Getenv("DRILL_OP")
	switch os.Args[1] {
	case "serve":
		log.Fatal(serve("127.0.0.1:" + os.Getenv("DRILL_PORT")))
	case "list":
		list(entries + "?order=" + url.QueryEscape(order))
	case "safe":
		credit(entries, order, func() string { return "credit-" + order })
	case "broken":
		credit(entries, order, rand.Text) // Each attempt gets a new key, so the ledger takes a retry for a new entry.
	}
}

func credit(entries, order string, key func() string) {
	form := url.Values{"order": {order}, "amount": {os.Getenv("DRILL_AMOUNT")}}.Encode()
	state := "unknown"
	for attempt := 0; attempt < 3 && state == "unknown"; attempt++ {
		time.Sleep(time.Duration(attempt) * 200 * time.Millisecond)
		switch post(entries, form, key()) {
		case http.StatusCreated:
			state = "confirmed"
		case http.StatusUnprocessableEntity:
			state = "rejected"
		case http.StatusTooManyRequests:
			time.Sleep(time.Second)
		}
	}
	fmt.Printf("{\"state\": %q}\n", state)
}

// post returns the status, or 0 if no response came.
func post(address, form, key string) int {
	request, err := http.NewRequest(http.MethodPost, address, strings.NewReader(form))
	if err != nil {
		log.Fatal(err)
	}
	request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	request.Header.Set("Idempotency-Key", key)
	response, err := (&http.Client{Timeout: 2 * time.Second}).Do(request)
	if err != nil {
		return 0
	}
	defer response.Body.Close()
	return response.StatusCode
}

func list(address string) {
	response, err := http.Get(address)
	if err == nil {
		defer response.Body.Close()
		_, err = io.Copy(os.Stdout, response.Body)
	}
	if err != nil {
		log.Panic(err)
	}
}
