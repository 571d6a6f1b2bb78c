// Reference takes Stripe payments and sends WhatsApp messages without ever doing either twice.
// It runs as a command or as an HTTP service, on SQLite, PostgreSQL or MySQL; settings.go lists its settings.
package main

import (
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/retrydrill/retrydrill/examples/reference/ledger"
	"github.com/retrydrill/retrydrill/examples/reference/message"
	"github.com/retrydrill/retrydrill/examples/reference/payment"
)

const usage = `usage: reference COMMAND [FLAGS]

  migrate    create the tables
  pay        take a payment
  message    send a message
  status     show all that is stored of an operation
  reconcile  take up unsettled operations, and list those left for review; run it every minute
  serve      offer pay, message and status over HTTP, and take WhatsApp's webhooks`

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := run(ctx, os.Args[1:])
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func run(ctx context.Context, args []string) error {
	if len(args) == 0 {
		return errors.New(usage)
	}
	runner, err := newRunner()
	if err != nil {
		return err
	}
	defer runner.Store.Close()

	switch command, args := args[0], args[1:]; command {
	case "migrate":
		return runner.Store.Migrate(ctx)
	case "pay":
		return pay(ctx, runner, args)
	case "message":
		return sendMessage(ctx, runner, args)
	case "status":
		return status(ctx, runner.Store, args)
	case "reconcile":
		return reconcile(ctx, runner)
	case "serve":
		return serve(ctx, runner)
	default:
		return errors.New(usage)
	}
}

func pay(ctx context.Context, runner *ledger.Runner, args []string) error {
	var p payment.Params
	flags := newFlags("pay")
	flags.Int64Var(&p.Amount, "amount", 0, "the amount, in the currency's smallest unit")
	flags.StringVar(&p.Currency, "currency", "usd", "the currency")
	flags.StringVar(&p.Method, "method", "", "the Stripe payment method")
	flags.StringVar(&p.Customer, "customer", "", "the Stripe customer who owns the method")
	flags.StringVar(&p.Description, "description", "", "what the payment is for")
	if err := flags.Parse(args); err != nil {
		return err
	}
	return printReply(runner.Submit(ctx, flags.tenant, flags.id, p))
}

func sendMessage(ctx context.Context, runner *ledger.Runner, args []string) error {
	var p message.Params
	flags := newFlags("message")
	flags.StringVar(&p.To, "to", "", "the recipient's phone number")
	flags.StringVar(&p.Text, "text", "", "the message")
	if err := flags.Parse(args); err != nil {
		return err
	}
	return printReply(runner.Submit(ctx, flags.tenant, flags.id, p))
}

// status prints nothing if there is no such operation.
func status(ctx context.Context, store *ledger.Store, args []string) error {
	flags := newFlags("status")
	if err := flags.Parse(args); err != nil {
		return err
	}
	op, err := store.Get(ctx, flags.tenant, flags.id)
	if errors.Is(err, ledger.ErrNotFound) {
		return nil
	}
	if err != nil {
		return err
	}
	return json.NewEncoder(os.Stdout).Encode(reviewOf(op))
}

func reconcile(ctx context.Context, runner *ledger.Runner) error {
	left, err := runner.Reconcile(ctx)
	for _, op := range left {
		err = errors.Join(err, json.NewEncoder(os.Stdout).Encode(reviewOf(op)))
	}
	return err
}

func printReply(op *ledger.Operation, err error) error {
	return errors.Join(err, json.NewEncoder(os.Stdout).Encode(replyTo(op, err)))
}

// operationFlags are the flags of a command that concerns one operation.
type operationFlags struct {
	*flag.FlagSet
	tenant, id string
}

func newFlags(command string) *operationFlags {
	f := &operationFlags{FlagSet: flag.NewFlagSet(command, flag.ExitOnError)}
	f.StringVar(&f.tenant, "tenant", "", "whose operation it is")
	f.StringVar(&f.id, "id", "", "the tenant's own name for the operation, the same on every retry")
	return f
}
