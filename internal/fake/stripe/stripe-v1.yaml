contract:
  summary: "Stripe API v1: payments, Checkout, Billing and transfers; keys last 24h and store errors too"
  hosts: [api.stripe.com]
  key: {header: Idempotency-Key, max_length: 255, methods: [POST]}
  scope: [account, Stripe-Account]
  retention: 24h
  stores: [successes, declines, errors]
  replay: {header: Idempotent-Replayed}
  mismatch: 400
  in_flight: 409
  decline: 402
  throttle: 429
  lag: 1h
  webhooks: stripe
kinds:
  # A payment has the parameters of what was paid: an intent, a session, a subscription or an invoice. So those share their lists.
  payment:
    role: money
    matters: &purchase
      [id, amount, amount_total, currency, customer, customer_email, receipt_email, payment_method, payment_method_data,
       payment_method_types, payment_method_options, automatic_payment_methods, source, card, confirmation_token, confirm, capture,
       capture_method, off_session, setup_future_usage, application_fee_amount, application_fee_percent, on_behalf_of, destination,
       transfer_data, shipping, mode, line_items.price, line_items.quantity, line_items.tax_rates,
       line_items.price_data.currency, line_items.price_data.unit_amount, line_items.price_data.unit_amount_decimal,
       line_items.price_data.product, line_items.price_data.recurring, line_items.price_data.product_data.name, shipping_options, discounts,
       coupon, promotion_code, automatic_tax, default_tax_rates, payment_intent_data.application_fee_amount,
       payment_intent_data.capture_method, payment_intent_data.on_behalf_of, payment_intent_data.receipt_email,
       payment_intent_data.setup_future_usage, payment_intent_data.shipping, payment_intent_data.transfer_data,
       subscription_data.application_fee_percent, subscription_data.transfer_data,
       subscription_data.trial_period_days, items.price, items.quantity, items.tax_rates, items.price_data.currency,
       items.price_data.unit_amount, items.price_data.unit_amount_decimal, items.price_data.product, items.price_data.recurring, items.id,
       items.plan, items.deleted, add_invoice_items, collection_method, days_until_due, default_payment_method, default_source,
       payment_behavior, proration_behavior, trial_period_days, cancel_at_period_end, pause_collection, subscription, auto_advance,
       pending_invoice_items_behavior, paid_out_of_band]
    # Times are notes, because a correct target computes them from its clock on each attempt. So are the target's own references.
    notes: &purchase_notes
      [metadata, description, expand, statement_descriptor, statement_descriptor_suffix, return_url, success_url, cancel_url, expires_at,
       locale, custom_text, footer, mandate_data, radar_options, payment_intent_data.metadata, payment_intent_data.description,
       payment_intent_data.statement_descriptor, subscription_data.metadata, subscription_data.description, setup_intent_data.metadata,
       line_items.metadata, line_items.price_data.product_data.description, line_items.price_data.product_data.images,
       line_items.price_data.product_data.metadata, items.metadata, due_date, trial_end, subscription_data.trial_end, billing_cycle_anchor,
       cancel_at, client_reference_id, transfer_group, payment_intent_data.transfer_group]
  confirmation: {role: money, matters: *purchase, notes: *purchase_notes}
  subscription: {role: money, matters: *purchase, notes: *purchase_notes}
  intent: {role: record, matters: *purchase, notes: *purchase_notes}
  checkout: {role: record, matters: *purchase, notes: *purchase_notes}
  invoice: {role: record, matters: *purchase, notes: *purchase_notes}
  payment_update: {role: record, matters: *purchase, notes: *purchase_notes}
  checkout_update: {role: optional, matters: *purchase, notes: *purchase_notes}
  subscription_update: {role: record, matters: *purchase, notes: *purchase_notes}
  invoice_update: {role: record, matters: *purchase, notes: *purchase_notes}
  capture:
    role: money
    matters: [id, amount, amount_to_capture, final_capture, application_fee_amount, transfer_data, receipt_email]
    notes: &notes [metadata, description, expand, statement_descriptor, statement_descriptor_suffix]
  cancellation:
    role: record
    undoes: [{kind: payment, whole: true}, {kind: intent, whole: true}]
    matters: [id]
    notes: [cancellation_reason, expand]
  refund:
    role: money
    undoes: {kind: payment, amount: amount, of: amount}
    matters: [amount, currency, payment_intent, charge, customer, reverse_transfer, refund_application_fee]
    notes: [metadata, reason, expand]
  refund_update: {role: record, matters: [id], notes: *notes}
  transfer: {role: money, matters: [amount, currency, destination, source_transaction, source_type], notes: [metadata, description, expand, transfer_group]}
  transfer_update: {role: record, matters: [id], notes: *notes}
  transfer_reversal:
    role: money
    undoes: {kind: transfer, amount: amount, of: amount}
    matters: [id, amount, refund_application_fee]
    notes: *notes
  subscription_cancellation:
    role: record
    undoes: {kind: subscription, whole: true}
    matters: [id, invoice_now, prorate]
    notes: [cancellation_details, expand]
  invoice_item:
    role: record
    matters:
      [customer, invoice, subscription, amount, currency, price, price_data, pricing, quantity, unit_amount, unit_amount_decimal, discounts,
       tax_rates]
    notes: [metadata, description, expand, period]
  invoice_item_deletion: {role: record, undoes: {kind: invoice_item, whole: true}, matters: [id], notes: *notes}
  invoice_finalization: {role: record, matters: [id, auto_advance], notes: *notes}
  invoice_sending: {role: record, matters: [id], notes: *notes}
  invoice_voiding: {role: record, undoes: [{kind: invoice, whole: true}, {kind: invoice_item, whole: true}], matters: [id], notes: *notes}
  invoice_deletion: {role: record, undoes: [{kind: invoice, whole: true}, {kind: invoice_item, whole: true}], matters: [id], notes: *notes}
  subscription_item:
    role: record
    matters: &item [id, subscription, price, price_data, plan, quantity, discounts, tax_rates, payment_behavior, proration_behavior]
    notes: &item_notes [metadata, expand, proration_date]
  subscription_item_update: {role: record, matters: *item, notes: *item_notes}
  subscription_item_deletion:
    role: record
    undoes: {kind: subscription_item, whole: true}
    matters: [id, clear_usage, proration_behavior]
    notes: *item_notes
  meter_event: {role: record, matters: [event_name, payload], notes: [identifier, timestamp, expand]}
  credit_note:
    role: money
    matters:
      [invoice, amount, refund_amount, credit_amount, out_of_band_amount, lines.type, lines.invoice_line_item, lines.amount,
       lines.unit_amount, lines.quantity, email_type]
    notes: &credit_notes [metadata, memo, reason, expand, effective_at, lines.description]
  credit_note_update: {role: record, matters: [id], notes: *credit_notes}
  credit_note_voiding: {role: record, undoes: {kind: credit_note, whole: true}, matters: [id], notes: [expand]}
  balance_adjustment: {role: money, matters: [customer, amount, currency], notes: *notes}
  balance_adjustment_update: {role: record, matters: [id, customer], notes: *notes}
  payout: {role: money, matters: [amount, currency, destination, method, payout_method, source_type], notes: *notes}
  payout_update: {role: record, matters: [id], notes: *notes}
  payout_cancellation: {role: record, undoes: {kind: payout, whole: true}, matters: [id], notes: [expand]}
  coupon:
    role: optional
    matters: &coupon [id, amount_off, percent_off, currency, currency_options, duration, duration_in_months, max_redemptions, applies_to]
    notes: &coupon_notes [metadata, name, expand, redeem_by]
  coupon_update: {role: optional, matters: *coupon, notes: *coupon_notes}
  coupon_deletion: {role: optional, undoes: {kind: coupon, whole: true}, matters: [id], notes: [expand]}
  plan:
    role: optional
    matters: &plan [id, product, currency, amount, amount_decimal, interval, interval_count, trial_period_days, usage_type, meter, active]
    notes: &plan_notes [metadata, nickname, expand]
  plan_update: {role: optional, matters: *plan, notes: *plan_notes}
  plan_deletion: {role: optional, undoes: {kind: plan, whole: true}, matters: [id], notes: [expand]}
  source:
    role: optional
    matters: &source [id, customer, source, token, type, amount, currency, usage, owner, name, exp_month, exp_year]
    notes: *notes
  source_update: {role: optional, matters: *source, notes: *notes}
  source_deletion: {role: optional, undoes: {kind: source, whole: true}, matters: [id, customer], notes: [expand]}
  customer:
    role: optional
    matters: &customer
      [id, email, name, phone, address, shipping, balance, payment_method, source, default_source, invoice_settings, tax_exempt]
    notes: &customer_notes [metadata, description, expand, preferred_locales]
  customer_update: {role: record, matters: *customer, notes: *customer_notes}
  customer_deletion: {role: record, undoes: {kind: customer, whole: true}, matters: [id], notes: *notes}
  product:
    role: optional
    matters: &product [id, name, active, default_price, default_price_data, tax_code]
    notes: &product_notes [metadata, description, expand, images, url, statement_descriptor]
  product_update: {role: optional, matters: *product, notes: *product_notes}
  product_deletion: {role: optional, undoes: {kind: product, whole: true}, matters: [id], notes: *notes}
  price:
    role: optional
    matters: &price [id, product, product_data.name, currency, unit_amount, unit_amount_decimal, recurring, tiers, lookup_key, active]
    notes: &price_notes [metadata, nickname, expand, product_data.metadata]
  price_update: {role: optional, matters: *price, notes: *price_notes}
  payment_method:
    role: optional
    matters: &method [id, customer, type, card, billing_details]
    notes: *notes
  payment_method_update: {role: optional, matters: *method, notes: *notes}
  setup:
    role: optional
    matters: &setup [id, customer, payment_method, payment_method_data, payment_method_types, confirm, usage, on_behalf_of, mode]
    notes: &setup_notes
      [metadata, description, expand, return_url, success_url, cancel_url, expires_at, cancellation_reason, setup_intent_data.metadata]
  setup_update: {role: optional, matters: *setup, notes: *setup_notes}
  portal: {role: optional, matters: [customer, configuration, flow_data, on_behalf_of], notes: [return_url, locale, expand]}
  account:
    role: optional
    matters: &account
      [id, type, country, email, default_currency, business_type, capabilities, controller, company, individual, external_account, settings]
    notes: &account_notes [metadata, expand, business_profile, tos_acceptance]
  account_update: {role: record, matters: *account, notes: *account_notes}
  account_deletion: {role: record, undoes: {kind: account, whole: true}, matters: [id], notes: *notes}
  account_link: {role: optional, matters: [account, type], notes: [refresh_url, return_url, expand]}
documented:
  https://github.com/stripe/stripe-python/pull/1843: [throttle]
  https://docs.stripe.com/api/idempotent_requests: [key, missing, length, retention, stores, replay]
  https://docs.stripe.com/error-low-level: [scope, marker]
  https://github.com/stripe/stripe-node: [mismatch]
  https://github.com/stripe/stripe-go: [in_flight, decline, lag]
  https://docs.stripe.com/webhooks: [webhooks]
assumed:
  - "[The notes on Stripe](stripe/README.md) say what counts."
  - "Documented in [stripe-go](https://github.com/stripe/stripe-go): the fields of objects, the parameters and filters, `expand`, single-use
    tokens, a deleted customer's answer, and the intent and charge in a decline. The values that no request sets are assumed."
  - That `Stripe-Account` divides objects is documented. That an event has the API version of its request is assumed.
  - While the payer is off, a payment intent counts as a `payment` from its creation, confirmed or not, and can be refunded either way.
  - "`confirm=true` succeeds with any payment method or none, except the [test cards](stripe/README.md#cards) that fail or ask for 3-D Secure."
  - That a payment method which no customer holds pays once, that transfers stay within their `source_transaction`, and that an invoice's
    `number` is unique are known from errors that integrations report. That a confirmation token is refused the second time is assumed.
  - A customer from before the trial is assumed to have a card. One that the trial made needs a default before a subscription can charge them.
  - A session's `expires_at` must be 30 minutes to 24 hours ahead, as documented. The fake allows one more minute either way.
  - A customer id on a write need not exist. A price, product, payment method or account from configuration is assumed.
  - A decline leaves its intent, its charge and its `incomplete` subscription behind, as documented, but sends no event. Lists show them only while the payer is on.
  - The types of a purchase's events are documented. Their order is assumed, and Stripe promises none.
  - Writes on intents, charges, refunds, customers, cards and payment methods accept any parameter. Other routes name one that they lack.
  - Discounts, tax, shipping rates and fees are accepted, and change no amount. A customer's balance does not change an invoice.
  - A preview of an invoice has a whole period and the pending items, without prorations. A meter event needs no meter, and is never billed.
  - A subscription with nothing to pay yet gets a `pending_setup_intent` only under `default_incomplete`, and only without a card.
  - A change to a subscription is billed only under `always_invoice`, for the whole difference, or when it ends a trial.
  - Every account is fully onboarded, and starts with 1,000,000.00 USD. A transfer or a payout never lacks funds.
  - Time does nothing by itself. No session expires, no subscription renews, no draft is finalized, and no payout arrives.
native:
  create: {status: 200, set: {object: "${route.kind}", created: "${now.unix}", livemode: false, metadata: "${metadata|{}}"}}
  delete: {respond: {id: "${id}", object: "${object}", deleted: true}}
  list:
    order: newest
    page_size: 100
    paging: {size: limit, default: 10, after: starting_after, before: ending_before}
    respond: {object: list, url: "${request.path}", data: "${items}", has_more: "${has_more}"}
