package stripe

import (
	"maps"
	"slices"

	"github.com/retrydrill/retrydrill/internal/fake/provider"
)

// routesV1 has the routes with code of their own, and then those that resources.yaml describes.
func routesV1() []provider.Route {
	routes := slices.Concat(paymentRoutes(), checkoutRoutes(), billingRoutes(), itemRoutes(), planRoutes(), creditRoutes(),
		methodRoutes(), sourceRoutes(), connectRoutes())
	for _, object := range slices.Sorted(maps.Keys(resources)) {
		routes = append(routes, resources[object].plainRoutes()...)
	}
	return routes
}

// also names the other kinds of effect that a route can lead to.
func also(route provider.Route, kinds ...string) provider.Route {
	route.OtherKinds = kinds
	return route
}

func checkSentAmount(r *provider.Request) *provider.Refusal { return checkAmount(r.Fields, "amount") }

func paymentRoutes() []provider.Route {
	intents, charges, refunds := resources[intentObject], resources[chargeObject], resources[refundObject]
	create := refunds.route("POST", "", "refund", createRefund, checkRefund)
	ofCharge := create
	ofCharge.Name = "POST /v1/charges/{charge}/refunds"
	return []provider.Route{
		declining(also(intents.route("POST", "", "payment", createIntent, checkMoney), "intent"), declineNewIntent),
		declining(charges.route("POST", "", "payment", createCharge, checkMoney), declineNewCharge),
		create,
		ofCharge,
		declining(intents.route("POST", "/{id}/confirm", "confirmation", confirmIntent), declineConfirmation),
		intents.route("POST", "/{id}/capture", "capture", captureIntent),
		charges.route("POST", "/{id}/capture", "capture", captureCharge),
		intents.route("POST", "/{id}/cancel", "cancellation", cancelIntent),
		intents.route("POST", "/{id}", "payment_update", updateIntent, checkSentAmount),
		charges.route("POST", "/{id}", "payment_update", charges.update, checkChargeUpdate),
		refunds.listRoute("charges/{charge}/refunds", (*call).all),
	}
}

func checkoutRoutes() []provider.Route {
	sessions, prices := resources[sessionObject], resources[priceObject]
	return []provider.Route{
		sessions.route("POST", "", "checkout", createSession, needs("mode"), checkSession),
		sessions.route("POST", "/{id}/expire", "checkout_update", expireSession),
		resources["item"].listRoute("checkout/sessions/{id}/line_items", inside(sessionObject, sessionLines)),
		prices.route("POST", "", "price", createPrice, func(r *provider.Request) *provider.Refusal { return checkPriceOfProduct(r.Fields) }),
		prices.listRoute("prices", pricesAndAssumed),
	}
}

func billingRoutes() []provider.Route {
	subscriptions, invoices, items := resources[subscriptionObject], resources[invoiceObject], resources[invoiceItemObject]
	return []provider.Route{
		declining(subscriptions.route("POST", "", "subscription", createSubscription, needs("customer")), declineNewSubscription),
		subscriptions.route("POST", "/{id}", "subscription_update", updateSubscription),
		subscriptions.route("DELETE", "/{id}", "subscription_cancellation", cancelSubscription),
		invoices.route("POST", "", "invoice", createInvoice, needs("customer")),
		invoices.route("POST", "/{id}", "invoice_update", updateInvoice),
		invoices.route("POST", "/{id}/finalize", "invoice_finalization", finalizeInvoice),
		invoices.route("POST", "/{id}/pay", "payment", payInvoice),
		invoices.route("POST", "/{id}/send", "invoice_sending", sendInvoice),
		invoices.route("POST", "/{id}/void", "invoice_voiding", voidInvoice),
		invoices.route("DELETE", "/{id}", "invoice_deletion", deleteInvoice),
		resources["line_item"].listRoute("invoices/{id}/lines", inside(invoiceObject, invoiceLinesOf)),
		{Name: "POST /v1/invoices/create_preview", Read: previewInvoice},
		resources[invoicePaymentObject].listRoute("invoice_payments", insideAll(invoiceObject, invoicePayments)),
		resources[invoicePaymentObject].lookUp("invoice_payments/{id}", retrieveInvoicePayment),
		resources[meterV1Object].route("POST", "", "meter_event", createMeterEventV1, checkMeterEvent),
		items.route("POST", "", "invoice_item", createInvoiceItem, needs("customer")),
		items.route("DELETE", "/{id}", "invoice_item_deletion", deleteInvoiceItem),
	}
}

func itemRoutes() []provider.Route {
	items := resources[itemObject]
	return []provider.Route{
		items.route("POST", "", "subscription_item", createItem, needs("subscription")),
		items.route("POST", "/{id}", "subscription_item_update", updateItem),
		items.route("DELETE", "/{id}", "subscription_item_deletion", deleteItem),
		items.lookUp("subscription_items/{id}", retrieveItem),
		items.listRoute("subscription_items", itemsOfSubscription),
	}
}

func planRoutes() []provider.Route {
	plans := resources[planObject]
	return []provider.Route{
		plans.route("POST", "", "plan", createPlan, checkPlan),
		plans.route("POST", "/{id}", "plan_update", updatePlan, plans.checkChanges),
		plans.route("DELETE", "/{id}", "plan_deletion", deletePlan),
		plans.lookUp("plans/{id}", retrievePlan),
		plans.listRoute("plans", allPlans),
	}
}

func creditRoutes() []provider.Route {
	notes := resources[creditNoteObject]
	return []provider.Route{
		also(notes.route("POST", "", "credit_note", createCreditNote, needs("invoice"), checkCreditNote), "refund"),
		notes.route("POST", "/{id}/void", "credit_note_voiding", voidCreditNote),
		resources[creditLineObject].listRoute("credit_notes/{id}/lines", inside(creditNoteObject, creditLinesOf)),
		resources[adjustmentObject].route("POST", "", "balance_adjustment", createAdjustment, checkAdjustment),
	}
}

func sourceRoutes() []provider.Route {
	cards := resources[cardObject]
	return []provider.Route{
		cards.route("POST", "", "source", createCustomerSource, needs("source")),
		cards.route("POST", "/{id}", "source_update", updateCustomerSource),
		cards.route("DELETE", "/{id}", "source_deletion", deleteCustomerSource),
		cards.lookUp(cards.Path+"/{id}", customerSource),
		cards.listRoute(cards.Path, sourcesOfKnownCustomer),
		resources[sourceObject].route("POST", "", "source", createSource),
	}
}

func methodRoutes() []provider.Route {
	methods, setups := resources[methodObject], resources[setupObject]
	return []provider.Route{
		methods.route("POST", "/{id}/attach", "payment_method_update", attachMethod, needs("customer")),
		methods.route("POST", "/{id}/detach", "payment_method_update", detachMethod),
		methods.listRoute("payment_methods", methodsOfKnownCustomer),
		methods.listRoute("customers/{customer}/payment_methods", methodsOfKnownCustomer),
		setups.route("POST", "", "setup", createSetup),
		setups.route("POST", "/{id}/confirm", "setup_update", confirmSetup),
		setups.route("POST", "/{id}/cancel", "setup_update", cancelSetup),
	}
}

func connectRoutes() []provider.Route {
	transfers, payouts := resources[transferObject], resources[payoutObject]
	return []provider.Route{
		transfers.route("POST", "", "transfer", createTransfer, checkMoney, needs("destination")),
		transfers.route("POST", "/{id}/reversals", "transfer_reversal", reverseTransfer, checkSentAmount),
		resources[reversalObject].listRoute("transfers/{id}/reversals", inside(transferObject, reversalsOf)),
		payouts.route("POST", "", "payout", createPayout, checkMoney),
		payouts.route("POST", "/{id}/cancel", "payout_cancellation", cancelPayout),
		resources[accountV1Object].lookUp("account", ownAccount),
		{Name: "GET /v1/balance", Read: readBalance},
	}
}
