import stripe
from django.conf import settings
from django.contrib.auth.decorators import login_required
from django.db import transaction
from django.http import HttpResponse, HttpResponseRedirect, JsonResponse
from django.shortcuts import get_object_or_404
from django.utils import timezone
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_POST

from .models import Order
from .tasks import send_receipt

stripe.api_base, stripe.api_key = settings.STRIPE_URL, settings.STRIPE_API_KEY
stripe.default_http_client = stripe.http_client.RequestsClient(timeout=3)


@login_required
@require_POST
@transaction.atomic
def pay_order(request, pk):
    """Sends the customer to the order's one Checkout page. A session whose answer is lost is never shown, so nobody pays it."""
    order = get_object_or_404(Order.objects.select_for_update(), pk=pk, customer=request.user)
    page = request.build_absolute_uri(f"/orders/{pk}/")
    if order.state == "new":
        price = {"currency": "usd", "unit_amount": order.amount, "product_data": {"name": "Your order"}}
        try:
            session = stripe.checkout.Session.create(
                mode="payment", line_items=[{"price_data": price, "quantity": 1}], client_reference_id=pk, success_url=page
            )
        except stripe.error.StripeError as error:
            order.attempts, order.evidence = order.attempts + 1, str(error)
            order.save()
            return JsonResponse({"error": order.evidence}, status=502)
        order.state, order.checkout_url = "open", session.url
        order.save()
    return HttpResponseRedirect(order.checkout_url if order.state == "open" else page, status=303)


@csrf_exempt
@require_POST
def webhook(request):
    try:
        event = stripe.Webhook.construct_event(request.body, request.headers.get("Stripe-Signature", ""), settings.STRIPE_WEBHOOK_SECRET)
    except (ValueError, stripe.error.SignatureVerificationError):
        return HttpResponse(status=400)
    session = event.data.object
    if event.type == "checkout.session.completed" and session.payment_status == "paid":
        orders = Order.objects.filter(pk=session.client_reference_id, state="open")
        if orders.update(state="paid", receipt=session.payment_intent, changed_at=timezone.now()):
            send_receipt.delay(session.client_reference_id)
    elif event.type == "checkout.session.expired":
        Order.objects.filter(state="open", checkout_url__contains=session.id).update(state="new")
    return HttpResponse()
