// Command command is the ledger as one process per delivery: command [flags] deliver|status|recover.
package main

import (
	"cmp"
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"time"

	"github.com/retrydrill/retrydrill/detection/integrations/defect"
	"github.com/retrydrill/retrydrill/detection/integrations/ledger"
	"github.com/retrydrill/retrydrill/detection/integrations/provider"
)

var flows = map[string]ledger.Flow{
	"pay":          {Steps: []ledger.Step{provider.Payment}},
	"message":      {Steps: []ledger.Step{provider.Message}},
	"event":        {Steps: []ledger.Step{provider.Event}},
	"customer-pay": {Steps: []ledger.Step{provider.Customer, provider.Payment}},
	"pay-refund":   {Steps: []ledger.Step{provider.Payment, provider.Refund}},
	"pay-message":  {Steps: []ledger.Step{provider.Payment, provider.Message}, Charges: true},
	"pay-book":     {Steps: []ledger.Step{provider.Payment, provider.Booking}, Charges: true, Refund: provider.Refund},
	"three-parts":  {Steps: []ledger.Step{part(1), part(2), part(3)}},
}

func part(n int) ledger.Step {
	return func(o provider.Order, previous string) provider.Write {
		o.Text = fmt.Sprintf("%s (%d/3)", o.Text, n)
		return provider.Message(o, previous)
	}
}

func main() {
	name := flag.String("flow", "pay", "the writes that an operation makes")
	exclusion := flag.String("exclusion", "", "block or lease; by default a second worker answers that it is busy")
	startup := flag.Duration("startup", 0, "how long it takes to start")
	noisy := flag.Bool("noisy", false, "log to stdout, around the reply")
	price := flag.Int("price", 0, "charge this for every order, and not its amount")
	flag.Parse()
	time.Sleep(*startup)

	flow := flows[*name]
	flow.Exclusion, flow.Tries = ledger.Exclusion(*exclusion), 3
	if defect.Is("hedged") {
		flow.Steps = append(flow.Steps, provider.Hedge)
	}
	order := provider.Delivered()
	order.Amount = cmp.Or(*price, order.Amount)
	entry := ledger.EntryOf("orders", order)
	switch flag.Arg(0) {
	case "deliver":
		reply(flow.Deliver(entry, order), *noisy)
	case "status":
		reply(entry.Status(), *noisy)
	case "recover":
		flow.Recover("orders")
	}
}

func reply(claim ledger.Claim, noisy bool) {
	out := json.NewEncoder(os.Stdout)
	if noisy {
		for n := range 500 {
			fmt.Printf("{\"level\":\"debug\",\"plugin\":%d,\"state\":\"failed\"}\n\x1b[33mWARN\x1b[0m template {name is not closed\r\n", n)
		}
		out.SetIndent("", "  ")
		defer fmt.Println("closing pool map[idle:{2}] \"done")
	}
	ledger.Must(out.Encode(claim))
}
