import smtplib
from contextlib import suppress

from celery import shared_task
from django.conf import settings
from django.core import mail
from django.db import DatabaseError
from django.db.models import F
from django.utils import timezone

from .models import Order


@shared_task(bind=True, acks_late=True, autoretry_for=(DatabaseError, OSError), max_retries=3, default_retry_delay=1)
def send_receipt(self, pk):
    """Mails a paid order's receipt. Celery may run it again at any time, also beside itself."""
    order = Order.objects.filter(pk=pk, state="paid").first()
    if order is None:
        return
    connection = mail.get_connection()
    connection.open()  # until this has succeeded, nothing can have been sent
    try:
        send_once(order, connection)
    finally:
        with suppress(OSError):  # a failed QUIT says nothing about the mail
            connection.close()


def send_once(order, connection):
    orders = Order.objects.filter(pk=order.pk)
    # The defect: the broken shop leaves the order as paid while it sends, so a task that runs again sends again.
    claimed = "mailing" if settings.RECEIPTS == "safe" else "paid"
    if not orders.filter(state="paid").update(state=claimed, changed_at=timezone.now(), attempts=F("attempts") + 1):
        return
    text = f"Thank you. You have paid ${order.amount / 100:.2f}."
    try:
        mail.send_mail(f"Your receipt for order {order.pk}", text, None, [order.email], connection=connection)
    except smtplib.SMTPResponseException as error:
        for_now = 400 <= error.smtp_code < 500
        orders.update(state="paid" if for_now else "unknown", evidence=str(error))
        if for_now:
            raise
    except OSError as error:  # the server may have taken it, and cannot tell a repeat
        orders.update(state="unknown", evidence=str(error))
    else:
        orders.update(state="confirmed")
