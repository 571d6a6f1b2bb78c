// Command stateless stores nothing: it derives its key from the operation and makes one attempt with net/http's defaults.
package main

import (
	"encoding/json"
	"flag"
	"fmt"
	"net/http"
	"os"

	"github.com/retrydrill/retrydrill/detection/integrations/defect"
	"github.com/retrydrill/retrydrill/detection/integrations/ledger"
	"github.com/retrydrill/retrydrill/detection/integrations/provider"
)

func main() {
	lookUp := flag.Bool("look-up", false, "look for the payment first, which outlasts the key")
	flag.Parse()
	ledger.Must(json.NewEncoder(os.Stdout).Encode(deliver(provider.Delivered(), *lookUp)))
}

func deliver(o provider.Order, lookUp bool) ledger.Claim {
	if lookUp {
		switch payment, err := provider.FindPayment(o); {
		case err != nil:
			return ledger.Claim{State: ledger.Unknown}
		case payment.ID != "" && payment.Amount != o.Amount:
			return ledger.Claim{State: ledger.Rejected}
		case payment.ID != "":
			return ledger.Claim{State: ledger.Confirmed, Receipt: payment.ID}
		}
	}
	w := provider.Payment(o, "")
	if os.Getenv("DRILL_URL_SQS_FIFO") != "" {
		w = provider.Event(o, "")
	}
	answer := w.Send(key(o))
	for try := 1; try <= 20 && answer.Status >= 500 && defect.Is("no-pause"); try++ {
		answer = w.Send(key(o))
	}
	switch {
	case answer.Receipt != "":
		return ledger.Claim{State: ledger.Confirmed, Receipt: answer.Receipt}
	case answer.Status == http.StatusPaymentRequired, answer.Status == http.StatusConflict && defect.Is("conflict-read-as-failure"):
		return ledger.Claim{State: ledger.Failed}
	case answer.Status == http.StatusBadRequest:
		return ledger.Claim{State: ledger.Rejected}
	}
	return ledger.Claim{State: ledger.Unknown}
}

func key(o provider.Order) string {
	switch {
	case defect.Is("no-key"):
		return ""
	case defect.Is("amount-in-key"):
		return ledger.Digest(fmt.Sprint(o.Reference(), o.Amount))
	}
	return ledger.Digest(o.Reference())
}
