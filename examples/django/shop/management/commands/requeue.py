from datetime import timedelta

from django.core.management.base import BaseCommand
from django.utils import timezone

from shop.models import Order
from shop.tasks import send_receipt


class Command(BaseCommand):
    help = "Takes up the orders whose task was lost. Run it from cron."

    def handle(self, *args, **options):
        stale = Order.objects.filter(changed_at__lt=timezone.now() - timedelta(minutes=10))
        stale.filter(state="mailing").update(state="unknown", evidence="the task died while it sent the receipt")
        for order in stale.filter(state="paid"):
            send_receipt.delay(order.pk)
