from datetime import timedelta

from django.core.management.base import BaseCommand
from django.utils import timezone

from shop.models import Order
from shop.tasks import charge


class Command(BaseCommand):
    help = "Queues the orders again whose task was lost. Run it from cron."

    def handle(self, *args, **options):
        for order in Order.objects.filter(state="pending", requested_at__lt=timezone.now() - timedelta(minutes=10)):
            charge.delay(order.pk)
