from django.conf import settings
from django.db import models


class Order(models.Model):
    customer = models.ForeignKey(settings.AUTH_USER_MODEL, on_delete=models.CASCADE)
    amount = models.PositiveIntegerField()
    email = models.EmailField()
    # new, then open at Checkout, paid, mailing its receipt, and at last confirmed. One that a person must look at is unknown.
    state = models.CharField(max_length=16, default="new")
    changed_at = models.DateTimeField(null=True)
    checkout_url = models.TextField(blank=True)
    # The payment's id at Stripe.
    receipt = models.CharField(max_length=255, blank=True)
    attempts = models.PositiveIntegerField(default=0)
    evidence = models.TextField(blank=True)
