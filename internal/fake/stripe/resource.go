package stripe

import (
	_ "embed"
	"fmt"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/retrydrill/retrydrill/internal/fields"
)

// The kinds of Stripe object that code names, as their "object" field spells them.
const (
	intentObject         = "payment_intent"
	chargeObject         = "charge"
	refundObject         = "refund"
	customerObject       = "customer"
	eventObject          = "event"
	productObject        = "product"
	priceObject          = "price"
	sessionObject        = "checkout.session"
	subscriptionObject   = "subscription"
	invoiceObject        = "invoice"
	invoiceItemObject    = "invoiceitem"
	methodObject         = "payment_method"
	setupObject          = "setup_intent"
	transferObject       = "transfer"
	reversalObject       = "transfer_reversal"
	cardObject           = "card"
	sourceObject         = "source"
	couponObject         = "coupon"
	planObject           = "plan"
	payoutObject         = "payout"
	itemObject           = "subscription_item"
	invoicePaymentObject = "invoice_payment"
	adjustmentObject     = "customer_balance_transaction"
	creditNoteObject     = "credit_note"
	creditLineObject     = "credit_note_line_item"
	meterV1Object        = "billing.meter_event"
	accountV1Object      = "account"
)

// resource describes one kind of object.
type resource struct {
	object string
	// Path follows /v1/. It is empty for an object that exists only inside another.
	Path   string
	Prefix string
	// Kind is the kind of effect that creating one is. Free is set if that costs nothing.
	Kind string
	Free bool
	// OwnID is set if the request that creates one may choose its id.
	OwnID bool `yaml:"own_id"`
	// Serves lists the routes that need no code of their own: create, update, delete, retrieve and list.
	Serves names

	// Starts has the fields of a new object, and Nulls those that start as null. Includable ones show only under expand.
	Starts            fields.Map
	Nulls, Includable names
	// Page is the start of the URL of the object's page at Stripe.
	Page string
	// Assumed, if set, is what an object is like whose id comes from the target's configuration.
	Assumed fields.Map

	// Needs lists the parameters that creating one requires, and Takes those that become its fields.
	// Accepts lists the others that Stripe has. Where it is empty, any parameter is accepted.
	Needs, Takes, Accepts names
	// Creating one requires exactly one of OneOf. Changes, if set, lists all that an update may send besides metadata.
	OneOf   names `yaml:"one_of"`
	Changes names
	// Filters are those of its list, and Search the fields that can be searched.
	Filters, Search names
	// Statuses are the values that its list's status filter takes.
	Statuses names
}

// names is a list that is written with spaces between its words.
type names []string

// UnmarshalYAML implements yaml.Unmarshaler.
func (n *names) UnmarshalYAML(node *yaml.Node) error {
	*n = strings.Fields(node.Value)
	return nil
}

//go:embed resources.yaml
var resourcesYAML string

var resources = readResources()

func readResources() map[string]*resource {
	var all map[string]*resource
	decoder := yaml.NewDecoder(strings.NewReader(resourcesYAML))
	decoder.KnownFields(true)
	if err := decoder.Decode(&all); err != nil {
		panic(fmt.Errorf("resources.yaml: %w", err))
	}
	for object, r := range all {
		r.object = object
	}
	return all
}
