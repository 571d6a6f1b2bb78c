# The objects of API v1, by the name in their `object` field. resource.go says what each key means.

customer:
  path: customers
  prefix: cus_
  kind: customer
  serves: create update delete retrieve list
  takes: >-
    address balance business_name default_source description email individual_name invoice_prefix invoice_settings name phone
    preferred_locales shipping tax_exempt
  includable: cash_balance invoice_credit_balance sources subscriptions tax tax_ids
  filters: email
  search: email name phone
  starts:
    balance: 0
    delinquent: false
    invoice_settings: {custom_fields: null, default_payment_method: null, footer: null, rendering_options: null}
    next_invoice_sequence: 1
    preferred_locales: []
    tax_exempt: none
  nulls: >-
    address business_name currency customer_account default_source description discount email individual_name invoice_prefix name phone
    shipping test_clock

payment_intent:
  path: payment_intents
  prefix: pi_
  kind: payment
  serves: retrieve list
  takes: >-
    application_fee_amount automatic_payment_methods capture_method customer description on_behalf_of payment_method payment_method_types
    receipt_email setup_future_usage shipping statement_descriptor statement_descriptor_suffix transfer_data transfer_group
  filters: customer
  search: amount currency customer status
  starts:
    amount_capturable: 0
    amount_details: {tip: {}}
    amount_received: 0
    capture_method: automatic
    confirmation_method: automatic
    payment_method_options: {}
    payment_method_types: [card]
    status: requires_payment_method
  nulls: >-
    amount application application_fee_amount automatic_payment_methods canceled_at cancellation_reason client_secret currency customer
    customer_account description excluded_payment_method_types hooks invoice last_payment_error latest_charge managed_payments next_action
    on_behalf_of payment_details payment_method payment_method_configuration_details presentment_details processing receipt_email review
    setup_future_usage shipping source statement_descriptor statement_descriptor_suffix transfer_data transfer_group

charge:
  path: charges
  prefix: ch_
  kind: payment
  serves: retrieve list
  takes: >-
    application_fee_amount customer description on_behalf_of payment_method receipt_email shipping statement_descriptor
    statement_descriptor_suffix transfer_data transfer_group
  includable: refunds
  filters: customer payment_intent transfer_group
  search: amount currency customer status refunded disputed
  starts:
    amount_captured: 0
    amount_refunded: 0
    billing_details: &nobody
      address: {city: null, country: null, line1: null, line2: null, postal_code: null, state: null}
      email: null
      name: null
      phone: null
    captured: false
    disputed: false
    fraud_details: {}
    outcome: {network_status: approved_by_network, reason: null, risk_level: normal, seller_message: Payment complete., type: authorized}
    paid: true
    payment_method_details:
      type: card
      card: &card {brand: visa, country: US, exp_month: 12, exp_year: 2040, fingerprint: retrydrill000001, funding: credit, last4: "4242", wallet: null}
    refunded: false
    status: succeeded
  nulls: >-
    amount application application_fee application_fee_amount authorization_code balance_transaction calculated_statement_descriptor
    currency customer description destination dispute failure_balance_transaction failure_code failure_message invoice level3 on_behalf_of
    payment_intent payment_method presentment_details radar_options receipt_email receipt_number receipt_url review shipping source
    source_transfer statement_descriptor statement_descriptor_suffix transfer transfer_data transfer_group

refund:
  path: refunds
  prefix: re_
  kind: refund
  serves: update retrieve list
  takes: reason
  filters: payment_intent charge
  starts: {status: succeeded}
  nulls: >-
    amount balance_transaction charge currency description destination_details failure_balance_transaction failure_reason
    instructions_email next_action payment_intent pending_reason presentment_details reason receipt_number source_transfer_reversal
    transfer_reversal

balance_transaction:
  path: balance_transactions
  prefix: txn_
  serves: retrieve
  starts: {fee: 0, fee_details: [], reporting_category: charge, status: available, type: charge}
  nulls: amount available_on balance_type currency description exchange_rate net source

event:
  path: events
  serves: retrieve list
  filters: type types

product:
  path: products
  prefix: prod_
  kind: product
  free: true
  own_id: true
  serves: create update delete retrieve list
  needs: name
  takes: active default_price description images name shippable statement_descriptor tax_code unit_label url
  filters: active ids shippable url
  search: active description name shippable url
  assumed: {name: Assumed by retrydrill}
  starts: {active: true, images: [], marketing_features: [], type: service}
  nulls: >-
    attributes caption deactivate_on default_price description name package_dimensions shippable statement_descriptor tax_code unit_label
    updated url
  accepts: attributes caption deactivate_on default_price_data id marketing_features package_dimensions type

price:
  path: prices
  prefix: price_
  kind: price
  free: true
  serves: update retrieve
  takes: active currency lookup_key nickname product recurring tax_behavior unit_amount
  includable: currency_options tiers
  filters: active currency lookup_keys product recurring type
  search: active currency lookup_key product type
  assumed: {currency: usd, nickname: Assumed by retrydrill, unit_amount: 1000}
  starts: {active: true, billing_scheme: per_unit, currency: usd, tax_behavior: unspecified, type: one_time}
  nulls: custom_unit_amount lookup_key nickname product recurring tiers_mode transform_quantity unit_amount unit_amount_decimal
  accepts: >-
    billing_scheme currency_options custom_unit_amount product_data tiers tiers_mode transfer_lookup_key transform_quantity
    unit_amount_decimal

checkout.session:
  path: checkout/sessions
  prefix: cs_test_
  kind: checkout
  free: true
  serves: update retrieve list
  takes: >-
    allow_promotion_codes automatic_tax billing_address_collection cancel_url client_reference_id currency customer customer_creation
    customer_email expires_at locale mode payment_method_collection payment_method_types return_url submit_type success_url ui_mode
    custom_text
  includable: line_items
  filters: customer customer_details payment_intent payment_link status subscription
  statuses: complete expired open
  starts:
    automatic_tax: &untaxed {enabled: false, liability: null, status: null}
    custom_fields: []
    custom_text: {after_submit: null, shipping_address: null, submit: null, terms_of_service_acceptance: null}
    discounts: []
    payment_method_options: {}
    payment_method_types: [card]
    payment_status: unpaid
    phone_number_collection: {enabled: false}
    shipping_options: []
    status: open
    total_details: {amount_discount: 0, amount_shipping: 0, amount_tax: 0}
    ui_mode: hosted_page
  nulls: >-
    adaptive_pricing after_expiration allow_promotion_codes amount_subtotal amount_total billing_address_collection branding_settings
    cancel_url client_reference_id client_secret collected_information consent consent_collection currency currency_conversion
    customer customer_account customer_creation customer_details customer_email excluded_payment_method_types expires_at
    integration_identifier invoice invoice_creation locale managed_payments mode name_collection optional_items origin_context
    payment_intent payment_link payment_method_collection payment_method_configuration_details permissions presentment_details
    recovered_from redirect_on_completion return_url saved_payment_method_options setup_intent shipping_address_collection shipping_cost
    shipping_details submit_type subscription success_url tax_id_collection url wallet_options
  accepts: >-
    adaptive_pricing after_expiration branding_settings collected_information consent_collection custom_fields customer_account
    customer_update discounts excluded_payment_method_types integration_identifier invoice_creation line_items managed_payments
    name_collection optional_items origin_context payment_intent_data payment_method_configuration payment_method_data
    payment_method_options permissions phone_number_collection redirect_on_completion saved_payment_method_options setup_intent_data
    shipping_address_collection shipping_options shipping_rates subscription_data tax_id_collection wallet_options

item:
  prefix: li_
  includable: discounts taxes
  starts: {amount_discount: 0, amount_tax: 0}
  nulls: adjustable_quantity amount_subtotal amount_total currency description price quantity

subscription:
  path: subscriptions
  prefix: sub_
  kind: subscription
  serves: retrieve list
  takes: >-
    automatic_tax cancel_at cancel_at_period_end collection_method customer days_until_due default_payment_method default_source
    billing_mode description on_behalf_of pause_collection transfer_data
  filters: collection_method customer price status
  statuses: active all canceled ended incomplete incomplete_expired past_due paused trialing unpaid
  search: status
  starts:
    automatic_tax: *untaxed
    billing_mode: {flexible: null, type: flexible}
    cancel_at_period_end: false
    cancellation_details: {comment: null, feedback: null, reason: null}
    collection_method: charge_automatically
    default_tax_rates: []
    discounts: []
    status: incomplete
  nulls: >-
    application application_fee_percent billing_cycle_anchor billing_cycle_anchor_config billing_schedules billing_thresholds
    cancel_at canceled_at currency current_period_end current_period_start customer customer_account days_until_due default_payment_method
    default_source description discount ended_at invoice_settings items latest_invoice managed_payments next_pending_invoice_item_invoice
    on_behalf_of pause_collection payment_settings pending_invoice_item_interval pending_setup_intent pending_update plan
    presentment_details quantity schedule start_date test_clock transfer_data trial_end trial_settings trial_start
  accepts: >-
    add_invoice_items application_fee_percent backdate_start_date billing_cycle_anchor billing_cycle_anchor_config
    billing_schedules billing_thresholds cancellation_details coupon currency customer_account default_tax_rates discounts invoice_now
    invoice_settings items off_session payment_behavior payment_settings pending_invoice_item_interval promotion_code prorate
    proration_behavior proration_date trial_end trial_from_plan trial_period_days trial_settings

subscription_item:
  path: subscription_items
  prefix: si_
  kind: subscription_item
  filters: subscription
  accepts: >-
    billing_thresholds clear_usage discounts off_session payment_behavior plan price price_data proration_behavior proration_date quantity
    subscription tax_rates
  starts: {discounts: [], tax_rates: []}
  nulls: billed_until billing_thresholds current_period_end current_period_start plan price quantity subscription

invoice:
  path: invoices
  prefix: in_
  kind: invoice
  serves: retrieve list
  takes: >-
    auto_advance automatic_tax collection_method currency customer default_payment_method description due_date footer on_behalf_of
    issuer number statement_descriptor subscription
  includable: confirmation_secret payments
  filters: collection_method customer status subscription
  statuses: draft open paid uncollectible void
  search: currency customer number status subscription total
  starts:
    amount_overpaid: 0
    amount_paid: 0
    amount_shipping: 0
    attempt_count: 0
    attempted: false
    auto_advance: false
    automatic_tax: *untaxed
    billing_reason: manual
    collection_method: charge_automatically
    currency: usd
    default_tax_rates: []
    discounts: []
    issuer: {type: self}
    paid: false
    paid_out_of_band: false
    post_payment_credit_notes_amount: 0
    pre_payment_credit_notes_amount: 0
    starting_balance: 0
    status: draft
    status_transitions: {finalized_at: null, marked_uncollectible_at: null, paid_at: null, voided_at: null}
    total_discount_amounts: []
    total_taxes: []
  nulls: >-
    account_country account_name account_tax_ids amount_due amount_paid_off_stripe amount_remaining application application_fee_amount
    automatically_finalizes_at charge custom_fields customer customer_account customer_address customer_email customer_name customer_phone
    customer_shipping customer_tax_exempt customer_tax_ids default_payment_method default_source description discount due_date effective_at
    ending_balance footer from_invoice hosted_invoice_url invoice_pdf last_finalization_error latest_revision lines
    next_payment_attempt number on_behalf_of parent payment_intent payment_settings period_end period_start
    quote receipt_number rendering rendering_options shipping_cost
    shipping_details statement_descriptor subscription subscription_details subscription_proration_date subtotal subtotal_excluding_tax tax
    test_clock threshold_reason total total_excluding_tax total_pretax_credit_amounts total_tax_amounts transfer_data webhooks_delivered_at
  accepts: >-
    account_tax_ids application_fee_amount automatically_finalizes_at custom_fields customer_account days_until_due default_source
    default_tax_rates discounts effective_at forgive from_invoice mandate off_session paid_out_of_band payment_method
    payment_settings pending_invoice_items_behavior rendering rendering_options shipping_cost shipping_details source transfer_data

invoiceitem:
  path: invoiceitems
  prefix: ii_
  kind: invoice_item
  serves: retrieve list
  takes: customer description invoice subscription
  filters: customer invoice pending
  starts: {discountable: true, discounts: [], proration: false, tax_rates: []}
  nulls: >-
    amount currency customer customer_account date description invoice net_amount parent period plan price pricing proration_details
    quantity quantity_decimal subscription subscription_item test_clock unit_amount unit_amount_decimal
  accepts: >-
    amount currency customer_account discountable discounts period price price_data pricing quantity quantity_decimal tax_behavior tax_code
    tax_rates unit_amount unit_amount_decimal

line_item:
  prefix: il_
  starts: {discount_amounts: [], discountable: true, discounts: [], proration: false, taxes: []}
  nulls: >-
    amount amount_excluding_tax currency description invoice invoice_item parent period plan pretax_credit_amounts price pricing
    proration_details quantity quantity_decimal subscription subscription_item subtotal tax_amounts tax_rates type
    unit_amount_excluding_tax

invoice_payment:
  prefix: inpay_
  filters: invoice payment status
  statuses: canceled open paid
  nulls: amount_paid amount_requested currency invoice is_default payment status status_transitions

credit_note:
  path: credit_notes
  prefix: cn_
  kind: credit_note
  serves: update retrieve list
  takes: invoice memo out_of_band_amount reason
  changes: memo
  filters: customer invoice
  starts:
    amount_shipping: 0
    discount_amount: 0
    discount_amounts: []
    post_payment_amount: 0
    pre_payment_amount: 0
    pretax_credit_amounts: []
    refunds: []
    status: issued
    total_taxes: []
    type: pre_payment
  nulls: >-
    amount currency customer customer_account customer_balance_transaction effective_at invoice lines memo number out_of_band_amount pdf
    reason refund shipping_cost subtotal subtotal_excluding_tax total total_excluding_tax voided_at
  accepts: amount credit_amount effective_at email_type lines refund_amount

credit_note_line_item:
  prefix: cnli_
  takes: description invoice_line_item type unit_amount
  starts: {discount_amount: 0, discount_amounts: [], pretax_credit_amounts: [], tax_rates: [], taxes: []}
  nulls: amount description invoice_line_item quantity type unit_amount unit_amount_decimal

customer_balance_transaction:
  path: customers/{customer}/balance_transactions
  prefix: cbtxn_
  kind: balance_adjustment
  serves: update retrieve list
  takes: description
  changes: description
  filters: customer invoice
  starts: {type: adjustment}
  nulls: amount checkout_session credit_note currency customer customer_account description ending_balance invoice
  accepts: amount currency

coupon:
  path: coupons
  kind: coupon
  free: true
  own_id: true
  serves: create update delete retrieve list
  one_of: amount_off percent_off
  takes: amount_off currency duration duration_in_months max_redemptions name percent_off redeem_by
  changes: currency_options name
  includable: applies_to currency_options
  starts: {duration: once, times_redeemed: 0, valid: true}
  nulls: amount_off currency duration_in_months max_redemptions name percent_off redeem_by
  accepts: applies_to currency_options id

plan:
  path: plans
  prefix: plan_
  kind: plan
  changes: active nickname product
  includable: tiers
  filters: active product
  nulls: product
  accepts: >-
    active amount amount_decimal billing_scheme currency id interval interval_count meter nickname product tiers tiers_mode transform_usage
    trial_period_days usage_type

billing.meter_event:
  path: billing/meter_events
  kind: meter_event
  takes: event_name
  accepts: identifier payload timestamp

card:
  path: customers/{customer}/sources
  prefix: card_
  kind: source
  free: true
  takes: address_city address_country address_line1 address_line2 address_state address_zip exp_month exp_year name
  filters: customer object
  starts: {brand: Visa, country: US, cvc_check: pass, exp_month: 12, exp_year: 2040, fingerprint: retrydrill000001, funding: credit, last4: "4242"}
  nulls: >-
    address_city address_country address_line1 address_line1_check address_line2 address_state address_zip address_zip_check customer
    dynamic_last4 name regulated_status tokenization_method

source:
  path: sources
  prefix: src_
  kind: source
  free: true
  serves: update retrieve
  takes: amount currency statement_descriptor usage
  starts: {card: *card, flow: none, status: chargeable, type: card, usage: reusable}
  nulls: allow_redisplay amount client_secret currency customer owner statement_descriptor
  accepts: flow mandate original_source owner receiver redirect source_order token type

payment_method:
  path: payment_methods
  prefix: pm_
  kind: payment_method
  free: true
  serves: create update retrieve
  takes: allow_redisplay billing_details type
  filters: allow_redisplay customer type
  assumed: {type: card}
  starts: {allow_redisplay: unspecified, billing_details: *nobody, card: *card, customer: null, type: card}

setup_intent:
  path: setup_intents
  prefix: seti_
  kind: setup
  free: true
  serves: update retrieve list
  takes: automatic_payment_methods customer description on_behalf_of payment_method payment_method_types usage
  filters: customer payment_method
  starts: {payment_method_options: {}, payment_method_types: [card], status: requires_payment_method, usage: off_session}
  nulls: >-
    application attach_to_self automatic_payment_methods cancellation_reason client_secret customer customer_account description
    excluded_payment_method_types flow_directions last_setup_error latest_attempt managed_payments mandate next_action on_behalf_of
    payment_method payment_method_configuration_details single_use_mandate
  accepts: >-
    attach_to_self cancellation_reason client_secret confirm confirmation_token customer_account excluded_payment_method_types
    flow_directions mandate_data payment_method_configuration payment_method_data payment_method_options return_url single_use
    use_stripe_sdk

billing_portal.session:
  path: billing_portal/sessions
  prefix: bps_
  kind: portal
  free: true
  serves: create
  needs: customer
  takes: configuration customer locale on_behalf_of return_url
  page: https://billing.stripe.com/p/session/
  starts: {configuration: bpc_default}
  nulls: customer customer_account flow locale on_behalf_of return_url url
  accepts: customer_account flow_data

transfer:
  path: transfers
  prefix: tr_
  kind: transfer
  serves: update retrieve list
  takes: description destination source_transaction transfer_group
  filters: destination transfer_group
  starts: {amount_reversed: 0, reversed: false, source_type: card}
  nulls: amount balance_transaction currency description destination destination_payment reversals source_transaction transfer_group
  accepts: amount currency refund_application_fee source_type

transfer_reversal:
  prefix: trr_
  nulls: amount balance_transaction currency destination_payment_refund source_refund transfer

payout:
  path: payouts
  prefix: po_
  kind: payout
  serves: update retrieve list
  takes: description destination method source_type statement_descriptor
  changes: metadata
  filters: destination status
  statuses: canceled failed in_transit paid pending
  starts: {automatic: false, method: standard, reconciliation_status: not_applicable, source_type: card, status: pending, type: bank_account}
  nulls: >-
    amount application_fee application_fee_amount arrival_date balance_transaction currency description destination
    failure_balance_transaction failure_code failure_message original_payout payout_method reversed_by statement_descriptor trace_id
  accepts: amount currency payout_method

account:
  path: accounts
  prefix: acct_
  kind: account
  serves: create update delete retrieve list
  takes: business_profile business_type country default_currency email type
  assumed: {type: standard}
  starts:
    business_profile: {mcc: null, name: null, support_email: null, url: null}
    capabilities: {card_payments: active, transfers: active}
    charges_enabled: true
    country: US
    default_currency: usd
    details_submitted: true
    payouts_enabled: true
    requirements: {currently_due: [], disabled_reason: null, errors: [], eventually_due: [], past_due: [], pending_verification: []}
    settings: {dashboard: {display_name: null, timezone: Etc/UTC}}
    type: none
  nulls: business_type company controller email external_accounts future_requirements groups individual tos_acceptance
  accepts: account_token capabilities company controller documents external_account groups individual settings tos_acceptance

account_link:
  path: account_links
  prefix: link_
  kind: account_link
  free: true
  serves: create
  needs: account type
  page: https://connect.stripe.com/setup/
  nulls: expires_at
  accepts: collect collection_options refresh_url return_url
