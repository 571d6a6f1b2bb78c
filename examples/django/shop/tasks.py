from datetime import timedelta

import stripe
from celery import shared_task
from django.conf import settings
from django.db import DatabaseError
from django.db.models import F
from django.utils import timezone

from .models import Order

stripe.api_base, stripe.api_key = settings.STRIPE_URL, settings.STRIPE_API_KEY
stripe.default_http_client = stripe.http_client.RequestsClient(timeout=3)

# Stripe may forget a key after 24 hours.
KEY_LIFE = timedelta(hours=23)


@shared_task(bind=True, acks_late=True, autoretry_for=(DatabaseError,), max_retries=3, default_retry_delay=1)
def charge(self, pk):
    """Charges a pending order. Celery may run it again at any time, also beside itself."""
    pending = Order.objects.filter(pk=pk, state="pending")
    order = pending.first()
    if order is None:
        return
    if timezone.now() - order.requested_at > KEY_LIFE:
        pending.update(state="unknown", evidence="its key may have expired")
        return
    pending.update(attempts=F("attempts") + 1)
    try:
        intent = stripe.PaymentIntent.create(
            amount=order.amount,
            currency="usd",
            payment_method="pm_card_visa",
            confirm=True,
            # The defect: without a key, the SDK makes one that lasts for this call alone.
            idempotency_key=str(order.key) if settings.CHARGE == "safe" else None,
        )
    except stripe.error.CardError as error:
        pending.update(state="failed", evidence=str(error))
    except stripe.error.StripeError as error:
        if self.request.retries < self.max_retries:
            raise self.retry(exc=error)
        pending.update(state="unknown", evidence=str(error))
    else:
        Order.objects.filter(pk=pk).update(state="confirmed", receipt=intent.id)
